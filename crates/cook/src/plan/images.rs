//! Which of the images that ship by themselves become textures, going by the settings and by the
//! files that link to them.

use std::collections::HashMap;

use lysa_convert::Target;
use lysa_decode::links::LinkKind;
use lysa_diagnostics::{Fault, FaultKind, Severity};
use lysa_texture_build::Mode;
use lysa_vfs::AssetPath;

use crate::project::{Project, is_in_bundle};
use crate::step::{Step, default_texture_options, texture_step};

/// KTX2 and DDS are not among them, as somebody has chosen their format and mips already.
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "tga", "hdr", "exr"];

/// The first shipped file that links to an image in each way that matters.
#[derive(Clone, Copy, Default)]
struct Users<'a> {
    /// It holds positions or sizes in the image's pixels.
    measuring: Option<&'a str>,
    /// It is a model in a format whose readers expect the image as it is.
    model: Option<&'a str>,
    is_distance_field: bool,
}

/// Turns the `copies` of the images that have a rule into texture steps. Gives those that could have
/// one, but do not.
pub(super) fn apply_rules<'a>(
    project: &'a Project<'a>,
    target: Target,
    copies: &mut [Step<'a>],
    faults: &mut Vec<Fault>,
) -> Vec<&'a str> {
    let (settings, users) = (project.settings, users(project, copies));
    let (mut images, mut unruled) = (Vec::new(), Vec::new());
    for step in copies.iter_mut().filter(|step| is_image(step.source)) {
        let image = step.source;
        images.push(image);
        let Users { measuring, model, is_distance_field } =
            users.get(image).copied().unwrap_or_default();
        match (settings.cooks(image), model) {
            (None, None) => unruled.push(image),
            (Some(true), None) => {
                let mut options = default_texture_options(target);
                if is_distance_field {
                    // Every channel is a distance, and an error in one bends a glyph's outline.
                    (options.mode, options.alpha_is_data) = (Some(Mode::Linear), true);
                    options.rdo = 0.0;
                }
                settings.apply_to_image(image, &mut options);
                *step = texture_step(image, options, measuring);
            }
            (Some(true), Some(model)) => {
                let message =
                    format!("stays as it is, because {model} ships unconverted and uses it");
                let fault = Fault::warning(FaultKind::Conversion, image, message);
                faults.push(fault.with_severity(Severity::Note));
            }
            _ => {}
        }
    }
    faults.extend(idle_rules(project, &images));
    unruled
}

fn is_image(path: &str) -> bool {
    AssetPath::new(path).is_ok_and(|path| {
        EXTENSIONS.iter().any(|extension| path.has_extension(extension))
            && AssetPath::deleted_name(path.file_name()).is_none()
    }) && !is_in_bundle(path)
}

/// `copies` are sorted.
fn users<'a>(project: &'a Project<'a>, copies: &[Step<'a>]) -> HashMap<&'a str, Users<'a>> {
    use LinkKind::{AtlasImage, BundleFile, FbxTexture, FontImage, GltfUri};
    use LinkKind::{LdtkImage, SpinePage, TiledImage};

    let ships = |path: &str| copies.binary_search_by(|step| step.source.cmp(path)).is_ok();
    let mut users = HashMap::<&str, Users>::new();
    for (owner, link) in project.graph.links().filter(|(owner, _)| ships(owner)) {
        let Ok(target) = &link.target else { continue };
        let users = users.entry(target.as_str()).or_default();
        users.is_distance_field |= link.kind == FontImage;
        let user = match link.kind {
            AtlasImage | FontImage | SpinePage | TiledImage | LdtkImage => &mut users.measuring,
            GltfUri | FbxTexture | BundleFile => &mut users.model,
            _ => continue,
        };
        user.get_or_insert(owner);
    }
    users
}

/// A pattern that matches no file at all has its warning from the checks.
fn idle_rules(project: &Project<'_>, images: &[&str]) -> Vec<Fault> {
    let settings = project.settings;
    let idle = settings.texture_patterns().filter(|pattern| {
        let matches_any = |paths: &[&str]| paths.iter().any(|path| pattern.matches(path));
        !matches_any(images) && matches_any(&project.assets)
    });
    let warn = |pattern: &lysa_pack::Pattern| {
        let message =
            format!("{:?} in \"textures\" matches no image that ships by itself", pattern.as_str());
        let fix = format!(
            "rules take {} files outside bundles; an image that only a model uses follows \
             \"models\", unless \"keep\" names it",
            EXTENSIONS.join(", ")
        );
        Fault::warning(FaultKind::UnmatchedPattern, &settings.file, message).with_fix(fix)
    };
    idle.map(warn).collect()
}

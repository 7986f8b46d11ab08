//! The texture of one slot of a material.

use crate::document::extensions::{BASIS, TEXTURE_TRANSFORM, WEBP};
use crate::document::{Document, Fields};
use crate::notes::Notes;
use crate::options::Options;
use crate::scene::{Filter, Sampler, Texture, UvTransform, Wrap};
use crate::uri;

// The codes of OpenGL that samplers hold.
const NEAREST: usize = 9728;
const LINEAR: usize = 9729;
const NEAREST_MIPMAP_NEAREST: usize = 9984;
const LINEAR_MIPMAP_NEAREST: usize = 9985;
const NEAREST_MIPMAP_LINEAR: usize = 9986;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;

/// The texture at `index` as `slot` uses it, naming its image by the index in the file. `None` if
/// it leads to no image.
pub(super) fn read(
    document: &Document,
    slot: &Fields<'_>,
    index: usize,
    options: &Options,
    notes: &Notes,
) -> Option<Texture> {
    let json = document.item("textures", index, notes)?;
    let mut sources =
        [&json.extension(WEBP), &json.extension(BASIS), &json].map(|o| o.index("source"));
    if !options.prefer_extension_images {
        sources.rotate_right(1);
    }
    let image = sources.into_iter().flatten().find(|&image| has_data(document, image))?;
    let stated = json.index("sampler").map(|index| document.item("samplers", index, notes));
    if matches!(stated, Some(None)) {
        json.mend("sampler", "there is no such sampler; the default is used");
    }
    let transform = slot.extension(TEXTURE_TRANSFORM);
    Some(Texture {
        image,
        sampler: stated.flatten().as_ref().map(sampler).unwrap_or_default(),
        uv_set: transform.index("texCoord").or_else(|| slot.index("texCoord")).unwrap_or(0),
        transform: UvTransform {
            offset: transform.numbers("offset", [0.0; 2]),
            rotation: transform.number("rotation").unwrap_or(0.0),
            scale: transform.numbers("scale", [1.0; 2]),
        },
    })
}

/// Tools that strip images leave an entry that is empty in one way or another, or none at all.
fn has_data(document: &Document, image: usize) -> bool {
    document.root.images.get(image).is_some_and(|json| match (json.buffer_view, &json.uri) {
        (Some(view), _) => {
            let is_broken = document.faults.require("bufferViews", [view.value()]).is_err();
            is_broken || document.root.buffer_views[view.value()].byte_length.0 > 0
        }
        (None, Some(uri)) => !(uri::is_data(uri) && uri.ends_with(',')),
        (None, None) => false,
    })
}

/// Values that glTF does not define get the defaults, as in viewers.
fn sampler(json: &Fields<'_>) -> Sampler {
    use Filter::{Linear, Nearest};

    let wrap = |key| match json.index(key) {
        Some(CLAMP_TO_EDGE) => Wrap::ClampToEdge,
        Some(MIRRORED_REPEAT) => Wrap::MirroredRepeat,
        _ => Wrap::Repeat,
    };
    let (min_filter, mip_filter) = match json.index("minFilter") {
        Some(NEAREST) => (Nearest, None),
        Some(LINEAR) => (Linear, None),
        Some(NEAREST_MIPMAP_NEAREST) => (Nearest, Some(Nearest)),
        Some(NEAREST_MIPMAP_LINEAR) => (Nearest, Some(Linear)),
        Some(LINEAR_MIPMAP_NEAREST) => (Linear, Some(Nearest)),
        _ => (Linear, Some(Linear)),
    };
    let mag_filter = if json.index("magFilter") == Some(NEAREST) { Nearest } else { Linear };
    Sampler { mag_filter, min_filter, mip_filter, wrap_u: wrap("wrapS"), wrap_v: wrap("wrapT") }
}

//! The stages of a conversion, in order.

use std::io::{self, Seek, Write};
use std::{fmt, mem};

use lysa_assets_format::write::Writer;
use lysa_gltf_import::{Blob, Scene, import};

use crate::error::{Error, write_failure};
use crate::geometry::Tangents;
use crate::images::Images;
use crate::loss::{Loss, Losses};
use crate::options::{Hooks, Options, Target};
use crate::report::{Counts, Report, Rounding, Sizes};
use crate::shading::Tint;
use crate::whole::Whole;
use crate::{compact, geometry, instances, lysa, shading};

/// A model that is converted but for its textures, which take most of the time.
///
/// ```no_run
/// use lysa_convert::{Blob, Conversion, DiskFiles, Hooks, Options};
///
/// let files = DiskFiles::beside("ship.gltf")?;
/// let conversion =
///     Conversion::prepare(Blob::open("ship.gltf")?, |path| files.open(path), &Options::default())?;
/// assert!(conversion.losses().is_empty());
/// let report = conversion.write(std::fs::File::create("ship.assets")?, Hooks::default())?;
/// println!("{} bytes", report.bytes.total);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Conversion {
    scene: Scene,
    whole: Whole,
    /// `None` if the file is not for Lysa.
    view: Option<lysa::View>,
    images: Images,
    losses: Vec<Loss>,
    rounding: Option<Rounding>,
}

impl Conversion {
    /// Reads a `.gltf` or `.glb` file and converts all but its textures.
    ///
    /// `side_file` opens each buffer and image that the scene uses, by a `/`-separated path that is
    /// relative to the model and may lead out of its folder. [`DiskFiles`](crate::DiskFiles) serves
    /// those of a folder. Images on disk are read only while they are needed.
    ///
    /// # Errors
    ///
    /// If the model, a side file or an option cannot be used.
    pub fn prepare(
        file: impl Into<Blob>,
        side_file: impl FnMut(&str) -> io::Result<Blob>,
        options: &Options,
    ) -> Result<Self, Error> {
        options.check()?;
        let mut reading = lysa_gltf_import::Options::default();
        reading.scene.clone_from(&options.scene);
        reading.prefer_extension_images = true;
        Self::from_scene(import(file, side_file, &reading)?, options)
    }

    fn from_scene(mut scene: Scene, options: &Options) -> Result<Self, Error> {
        let mut losses = Losses::default();
        scene.omissions.iter().for_each(|omission| losses.omitted(omission));
        shading::note_losses(&scene.materials, &mut losses);
        instances::expand(&mut scene, &mut losses);
        geometry::drop_white_colors(&mut scene);

        let mut requests = Vec::new();
        let mut view = (options.target == Target::Lysa)
            .then(|| lysa::View::of(&scene, options.backend, &mut requests, &mut losses));
        // Beside Lysa's view, the whole model shares its tinted images and so stores no second copy.
        let tint = if view.is_some() { Tint::InImage } else { Tint::InMaterial };
        let whole = Whole::of(&scene, tint, &mut requests);
        let tangents = if view.is_some() { Tangents::Everywhere } else { Tangents::WhereRead };
        geometry::complete_all(&mut scene, tangents);
        let rounding = view.is_none().then(|| compact::compact(&mut scene, &options.bounds));

        let images = Images::plan(mem::take(&mut scene.images), requests, options, &mut losses)?;
        if let Some(view) = &mut view {
            view.bind(&images, &mut losses);
        }
        Ok(Self { scene, whole, view, images, losses: losses.finish(), rounding })
    }

    /// Everything that the output will lack, and everything in it that Lysa will not show.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// Encodes the textures and writes the file. It buffers, so `output` need not.
    ///
    /// # Errors
    ///
    /// If an image is damaged or `output` fails. What was written by then is of no use.
    pub fn write(
        self,
        mut output: impl Write + Seek + Send,
        hooks: Hooks<'_>,
    ) -> Result<Report, Error> {
        let Self { scene, whole, view, mut images, losses, rounding } = self;
        let start = output.stream_position().map_err(Error::Write)?;
        let of_lysa = view.as_ref().map_or(0, lysa::View::image_count);
        let model = whole.record(&scene, &images, of_lysa);
        let (writer, counts, sizes) = match view.as_ref().map(|view| view.record(&scene, &images)) {
            Some(lysa) => {
                let counts = Counts::of(&(&lysa).into());
                (Writer::with_model(output, &lysa, &model), counts, Sizes::of(&lysa))
            }
            None => (Writer::version_2(output, &model), Counts::of(&model), Sizes::default()),
        };
        let mut writer = writer.map_err(write_failure)?;
        // The geometry is written, and the images need its memory.
        drop(model);
        drop((scene, view));

        let reports = images.write(of_lysa, &mut writer, hooks)?;
        let streams = writer.stream_bytes();
        let end =
            writer.finish().map_err(write_failure)?.stream_position().map_err(Error::Write)?;
        let image_bytes = reports.iter().map(|image| image.bytes).sum();
        let bytes = sizes.completed(streams, image_bytes, end - start);
        let notes = images.notes(&reports[..of_lysa]);
        Ok(Report { losses, notes, images: reports, counts, bytes, rounding })
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversion").field("losses", &self.losses).finish_non_exhaustive()
    }
}

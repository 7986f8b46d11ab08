//! Turns one source file into what a pack holds for it.

use std::collections::BTreeSet;
use std::io::{self, Seek, Write};
use std::sync::mpsc;

use lysa_convert::Loss;
use lysa_decode::audio::{SampleFormat, Sound};
use lysa_decode::image::Image;
use lysa_decode::skap::Assets;
use lysa_diagnostics::{Fault, FaultKind, some_of};
use lysa_vfs::{AssetPath, AssetPathBuf, Bytes, Vfs};
use skap::{Kind, WriteError, Writer};

use super::plan::Asset;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Converts a glTF model to the `.assets` that a pack holds for it when it is built with `options`.
///
/// It is the converter for a game's debug mode:
///
/// ```no_run
/// # let vfs = lysa_vfs::Vfs::mount(["."])?;
/// let assets = lysa_decode::skap::Assets::from_sources_with(vfs, |vfs, name| {
///     lysa_skap_build::convert_model(vfs, name, &Default::default())
/// });
/// # Ok::<(), lysa_vfs::Error>(())
/// ```
pub fn convert_model(
    vfs: &Vfs,
    name: &str,
    options: &lysa_convert::Options,
) -> Result<Vec<u8>, Cause> {
    convert(vfs, name, options).map(|(bytes, _)| bytes)
}

fn convert(
    vfs: &Vfs,
    name: &str,
    options: &lysa_convert::Options,
) -> Result<(Vec<u8>, Vec<Loss>), Cause> {
    let model = AssetPath::new(name)?;
    let side_file =
        |link: &str| Ok(vfs.read(model.resolve(link).map_err(io::Error::other)?)?.into());
    let (bytes, report) = lysa_convert::convert(vfs.read(model)?, side_file, options)?;
    Ok((bytes, report.losses))
}

pub(super) struct Decoded {
    /// `None` if `faults` has an error.
    pub content: Option<Content>,
    /// The source and its side files.
    pub files: BTreeSet<AssetPathBuf>,
    pub faults: Vec<Fault>,
}

pub(super) enum Content {
    Image(Image),
    Sound(Sound),
    File(Bytes),
}

pub(super) fn decode(vfs: &Vfs, asset: &Asset, options: &lysa_convert::Options) -> Decoded {
    let ((note_file, files), (note_losses, losses)) = (mpsc::channel(), mpsc::channel());
    let (vfs, options) =
        (vfs.observed(move |file| _ = note_file.send(file.to_owned())), options.clone());
    let assets = Assets::from_sources_with(vfs, move |vfs, name| {
        let (bytes, losses) = convert(vfs, name, &options)?;
        _ = note_losses.send(losses);
        Ok::<_, Cause>(bytes)
    });
    let source = asset.source.as_str();
    let mut mended = Vec::new();
    let content = match asset.kind {
        Kind::Image => assets.image(source).map(Content::Image),
        Kind::Sound => assets.sound(source).map(|sound| {
            mended.extend_from_slice(sound.warnings());
            Content::Sound(sound)
        }),
        Kind::Music => assets.music(source).and_then(|music| {
            mended = music.info()?.warnings;
            Ok(Content::File(music.encoded().clone()))
        }),
        Kind::Model => assets.model(source).map(Content::File),
        _ => assets.shader(source).map(Content::File),
    };

    let lost = |loss: Loss| {
        let message = format!("{} [{}]: {}", loss.meaning(), loss.kind, some_of(&loss.items, 6));
        Fault::warning(FaultKind::Conversion, source, message)
    };
    let mut faults: Vec<Fault> = losses.try_iter().flatten().map(lost).collect();
    faults
        .extend(mended.into_iter().map(|flaw| Fault::warning(FaultKind::Conversion, source, flaw)));
    if let Err(error) = &content {
        let kind =
            if asset.kind == Kind::Model { FaultKind::Conversion } else { FaultKind::Unreadable };
        faults.push(Fault::error(kind, source, error.message()));
    }
    Decoded { content: content.ok(), files: files.try_iter().collect(), faults }
}

impl Content {
    pub fn size(&self) -> u64 {
        let bytes = match self {
            Self::Image(image) => image.pixels(),
            Self::Sound(sound) => sound.data(),
            Self::File(bytes) => bytes,
        };
        bytes.len() as u64
    }

    pub fn write(
        &self,
        name: &str,
        writer: &mut Writer<impl Write + Seek>,
    ) -> Result<(), WriteError> {
        match self {
            Self::Image(image) => {
                writer.write_image(name, image.width(), image.height(), image.pixels())
            }
            Self::Sound(sound) => {
                let is_float = sound.format() == SampleFormat::F32;
                let format =
                    if is_float { skap::SampleFormat::F32 } else { skap::SampleFormat::I16 };
                writer.write_sound(
                    name,
                    sound.sample_rate(),
                    sound.channels().into(),
                    format,
                    sound.data(),
                )
            }
            Self::File(bytes) => writer.write_bytes(name, bytes),
        }
    }
}

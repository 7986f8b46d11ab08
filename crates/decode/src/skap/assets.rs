//! The calls that a game makes, in either mode.

use std::fmt;
use std::sync::Arc;

use ::skap::BuildVersion;
use lysa_assets_format::model::Model;

use crate::audio::{Music, Sound};
use crate::image::Image;
use crate::shader::Shader;
use crate::{AssetPath, Bytes, Error, Result};

/// A game's assets by name. Each call gives the same value from the sources and from their pack.
///
/// Clones are cheap and any thread may use one. Nothing is cached.
#[derive(Clone)]
pub struct Assets(pub(super) Arc<dyn Mode>);

/// A trait object, so that the linker drops the decoders from a program that makes only packs' modes.
pub(super) trait Mode: Send + Sync {
    fn build_version(&self) -> Option<BuildVersion>;
    fn image(&self, name: &AssetPath) -> Result<Image>;
    fn sound(&self, name: &AssetPath) -> Result<Sound>;
    fn music(&self, name: &AssetPath) -> Result<Music>;
    fn model(&self, name: &AssetPath) -> Result<Bytes>;
    fn shader(&self, name: &AssetPath) -> Result<Bytes>;
}

impl Assets {
    /// When the pack was built; `None` for the original files.
    pub fn build_version(&self) -> Option<BuildVersion> {
        self.0.build_version()
    }

    /// An image or a texture, as RGBA8 pixels.
    pub fn image(&self, name: &str) -> Result<Image> {
        self.load(name, Mode::image)
    }

    /// A sound at its own rate, in Sparky's sample format: floats from an MP3, else 16-bit integers.
    ///
    /// A file that the pack holds as music is decoded, which needs the `sound` or `music` feature.
    pub fn sound(&self, name: &str) -> Result<Sound> {
        self.load(name, Mode::sound)
    }

    /// Music, still encoded. Audio that a pack holds as a sound comes as a WAV file.
    pub fn music(&self, name: &str) -> Result<Music> {
        self.load(name, Mode::music)
    }

    /// A model, by the name of its source, as the bytes of a checked `.assets` file of any version.
    pub fn model(&self, name: &str) -> Result<Bytes> {
        self.load(name, |mode, path| {
            let bytes = mode.model(path)?;
            Model::parse(&bytes).map_err(|cause| Error::invalid(cause).caused_by(cause))?;
            Ok(bytes)
        })
    }

    /// The bytes of a shader's file. A `.spv` is checked as by [`Shader::decode`].
    pub fn shader(&self, name: &str) -> Result<Bytes> {
        self.load(name, |mode, path| {
            let bytes = mode.shader(path)?;
            if path.has_extension("spv") {
                Shader::decode(&bytes)?;
            }
            Ok(bytes)
        })
    }

    fn load<T>(
        &self,
        name: &str,
        load: impl FnOnce(&(dyn Mode + 'static), &AssetPath) -> Result<T>,
    ) -> Result<T> {
        let path = AssetPath::new(name)?;
        load(&*self.0, path).map_err(|error| error.in_asset(path.as_str()))
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.build_version() {
            Some(version) => write!(f, "Assets(pack {version})"),
            None => f.write_str("Assets(sources)"),
        }
    }
}

/// Decodes to the format that raylib, and so Sparky's tool, gives. Only an MP3 has no signature.
#[cfg(feature = "sound")]
pub(super) fn decode_sound(file: Bytes) -> Result<Sound> {
    use crate::audio::{SampleFormat, SoundOptions, has_signature};

    let format = if has_signature(&file) { SampleFormat::I16 } else { SampleFormat::F32 };
    Sound::decode(file, &SoundOptions::default().format(format))
}

#[cfg(not(feature = "sound"))]
pub(super) fn decode_sound(_: Bytes) -> Result<Sound> {
    Err(crate::error::feature_off("music as a sound", "sound"))
}

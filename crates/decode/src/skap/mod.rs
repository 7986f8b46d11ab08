//! One set of calls for a game's assets, from the original files while developing and from a
//! `.skap` pack in a release.
//!
//! | Feature | Gives | Decoders linked |
//! |---|---|---|
//! | `skap` | [`Assets::open`], [`from_bytes`](Assets::from_bytes), [`from_stream`](Assets::from_stream) | none |
//! | `skap-mmap` | `Assets::map` | none |
//! | `skap-sources` | `Assets::from_sources` and `from_sources_with` | images and audio |
//!
//! To play the [`Music`] of either mode, add the `music` feature.
//!
//! ```no_run
//! use lysa_decode::{Vfs, skap::Assets};
//!
//! let assets = if cfg!(debug_assertions) {
//!     Assets::from_sources(Vfs::mount(["."])?)
//! } else {
//!     Assets::open("assets.skap")?
//! };
//! let icon = assets.image("assets/icon.png")?;
//! let shot = assets.sound("assets/sounds/shoot.wav")?;
//! # Ok::<(), lysa_decode::Error>(())
//! ```

mod packed;
#[cfg(feature = "skap-sources")]
mod sources;

use std::fmt;
use std::sync::Arc;

#[doc(no_inline)]
pub use ::skap::BuildVersion;
use lysa_assets_format::AssetsPack;

use crate::audio::{Music, Sound};
use crate::image::Image;
use crate::shader::Shader;
use crate::{AssetPath, Bytes, Error, Result};

/// A game's assets by name. Each call gives the same value from the sources and from their pack.
///
/// Clones are cheap and any thread may use one. Nothing is cached.
#[derive(Clone)]
pub struct Assets(Arc<dyn Mode>);

/// A trait object, so that the linker drops the decoders from a program that makes only packs' modes.
trait Mode: Send + Sync {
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

    /// A model, by the name of its source, as the bytes of a checked `.assets` file.
    pub fn model(&self, name: &str) -> Result<Bytes> {
        self.load(name, |mode, path| {
            let bytes = mode.model(path)?;
            AssetsPack::parse(&bytes).map_err(|cause| Error::invalid(cause).caused_by(cause))?;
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
fn decode_sound(file: Bytes) -> Result<Sound> {
    use crate::audio::{SampleFormat, SoundOptions, has_signature};

    let format = if has_signature(&file) { SampleFormat::I16 } else { SampleFormat::F32 };
    Sound::decode(file, &SoundOptions::default().format(format))
}

#[cfg(not(feature = "sound"))]
fn decode_sound(_: Bytes) -> Result<Sound> {
    Err(crate::error::feature_off("music as a sound", "sound"))
}

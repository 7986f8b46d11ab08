//! One set of calls for a game's assets, from the original files while developing and from a
//! `.skap` pack in a release.
//!
//! | Feature | Gives | Decoders linked |
//! |---|---|---|
//! | `skap` | [`Assets::open`], [`from_bytes`](Assets::from_bytes), [`from_stream`](Assets::from_stream) | none |
//! | `skap-mmap` | `Assets::map` | none |
//! | `skap-sources` | `Assets::from_sources` and `from_sources_with` | images and audio |
//!
//! To play the [`Music`](crate::audio::Music) of either mode, add the `music` feature.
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

mod assets;
mod packed;
#[cfg(feature = "skap-sources")]
mod sources;

#[doc(no_inline)]
pub use ::skap::BuildVersion;
pub use assets::Assets;

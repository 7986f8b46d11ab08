//! Patches, which turn one version of a pack into the next, byte for byte.
//!
//! [`diff`] writes what the new pack has and the old one lacks. Between framed packs it compares
//! what changed frames hold, so moving a vertex costs a few bytes; [`apply`] compresses those frames
//! again. Other packs, zips among them, are compared as they are stored. Both stream, in flat memory.
//!
//! ```
//! use lysa_pack::{Format, PackBuilder, patch};
//!
//! let folder = tempfile::tempdir()?;
//! let [old, new, update] = ["1.rpack", "2.rpack", "1-2.patch"].map(|name| folder.path().join(name));
//! PackBuilder::new().add_bytes("end.txt", "The end").format(Format::Framed).write(&old)?;
//! PackBuilder::new().add_bytes("end.txt", "The end?").format(Format::Framed).write(&new)?;
//!
//! let options = patch::Options::default();
//! patch::diff(&old, &new, &update, &options, |_| {})?;
//! patch::apply(&old, &update, &old, &options, |_| {})?;
//! assert_eq!(std::fs::read(old)?, std::fs::read(new)?);
//! # Ok::<(), std::io::Error>(())
//! ```

mod base;
mod calls;
mod compare;
mod delta;
mod format;
mod identity;
mod rebuild;
mod source;

pub use calls::{Options, Summary, apply, apply_bytes, diff, diff_bytes};

//! Builds `.skap` packs, in which images and sounds ship already decoded, and takes them apart.
//!
//! A game loads the result with `lysa_decode::skap`, whose debug mode is also what the builder
//! decodes with, so the two modes cannot disagree.
//!
//! ```
//! # #[cfg(feature = "build")] {
//! use lysa_skap_build::{BuildVersion, Input, Options, build};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let (assets, pack) = (scratch.path().join("assets"), scratch.path().join("assets.skap"));
//! # std::fs::create_dir(&assets)?;
//! # std::fs::write(assets.join("flat.frag"), "void main() {}")?;
//! let mut options = Options::new(BuildVersion::current()?);
//! options.prefix = "assets".parse()?;
//! let report = build(&Input::folder(assets), &pack, &options, |_| ())?;
//! assert_eq!(report.kinds[0].files, 1);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(feature = "build")]
mod build;
mod extract;
mod listing;
mod open;

#[cfg(feature = "build")]
pub use build::{Input, KindTotal, Options, Progress, Report, build, convert_model};
pub use extract::{extract, extract_with};
pub use listing::Listing;
pub use lysa_diagnostics::{Error, Fault, FaultKind, Severity};
pub use lysa_pack::{ExtractOptions, Extraction, Filter, LeftOut, Pattern};
#[doc(no_inline)]
pub use skap::{BuildVersion, Kind};

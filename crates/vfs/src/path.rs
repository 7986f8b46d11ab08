//! Names that mean the same in every source and on every system.

mod asset_path;
mod rules;

pub use asset_path::{AssetPath, AssetPathBuf};
pub(crate) use rules::without_scheme;
pub use rules::{MAX_ZIP_LEVELS, PathError, PathFault};

//! What stands in for the reader while the `fbx` feature is off.

use lysa_vfs::Vfs;

use super::{FbxOptions, Model};
use crate::Result;
use crate::error::feature_off;

impl Model {
    /// Fails: reading FBX needs the `fbx` feature.
    pub fn load(_: &Vfs, name: &str, _: &FbxOptions) -> Result<Self> {
        Err(feature_off("FBX", "fbx").in_asset(name))
    }
}

#[cfg(feature = "links")]
pub(crate) fn links(_: &lysa_vfs::AssetPath, _: &[u8]) -> Result<Vec<crate::link::Link>> {
    Err(feature_off("FBX", "fbx"))
}

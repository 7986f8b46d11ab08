//! What became of one model.

use serde::{Deserialize, Serialize};

use super::texture::TextureReport;

/// One converted model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelReport {
    /// Its `.assets` file.
    pub path: String,
    /// Its triangles, counting a shared mesh once.
    pub triangles: usize,
    /// What a player downloads of it. Files that hold the same data share part of this.
    pub stored_bytes: u64,
    /// The size of its vertices and indices, and of its textures on a GPU that has their formats.
    pub gpu_bytes: u64,
    /// The lowest [`psnr`](crate::TextureReport::psnr) of its textures.
    pub psnr: Option<f64>,
    /// The furthest that rounding moved a vertex, in the scene's units. The target `lysa` has none.
    pub position_error: Option<f32>,
    /// The most that rounded and dropped keys can add to that.
    pub motion_error: Option<f32>,
}

impl ModelReport {
    pub(crate) fn new<'a>(
        path: &str,
        report: &lysa_convert::Report,
        textures: impl Iterator<Item = &'a TextureReport> + Clone,
    ) -> Self {
        let texture_bytes: u64 = textures.clone().map(|texture| texture.gpu_bytes).sum();
        Self {
            path: path.to_owned(),
            triangles: report.counts.triangles,
            stored_bytes: report.bytes.total,
            gpu_bytes: report.bytes.geometry + texture_bytes,
            psnr: textures.filter_map(|texture| texture.psnr).reduce(f64::min),
            position_error: report.rounding.map(|rounding| rounding.position),
            motion_error: report.rounding.map(|rounding| rounding.motion),
        }
    }
}

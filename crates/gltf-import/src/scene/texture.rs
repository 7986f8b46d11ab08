//! Images, and how materials sample them.

use crate::blob::Blob;

/// An image as one slot of a material uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// An index into the scene's images.
    pub image: usize,
    /// How it is sampled.
    pub sampler: Sampler,
    /// The UV set that it asks for, which a primitive may lack.
    pub uv_set: usize,
    /// Applied to the UVs first. Quantised files depend on it.
    pub transform: UvTransform,
}

/// How an image is sampled. The default is that of a texture which names no sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter when it is enlarged.
    pub mag_filter: Filter,
    /// The filter within a level when it is reduced.
    pub min_filter: Filter,
    /// The filter between levels, or `None` to use the first level alone.
    pub mip_filter: Option<Filter>,
    /// What lies beyond its sides.
    pub wrap_u: Wrap,
    /// What lies beyond its top and bottom.
    pub wrap_v: Wrap,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mip_filter: Some(Filter::Linear),
            wrap_u: Wrap::Repeat,
            wrap_v: Wrap::Repeat,
        }
    }
}

/// How texels are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// They are not.
    Nearest,
    /// By distance.
    #[default]
    Linear,
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// Its mirror image.
    MirroredRepeat,
    /// The texels of the edge.
    ClampToEdge,
}

/// The values of `KHR_texture_transform`: a scale, then a rotation, then an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    /// Added last.
    pub offset: [f32; 2],
    /// In radians, turning the UVs counter-clockwise as the image is seen.
    pub rotation: f32,
    /// Along U and V.
    pub scale: [f32; 2],
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] }
    }
}

impl UvTransform {
    /// Its columns `[a, b, c]`, which take `(u, v)` to `u * a + v * b + c`.
    pub fn columns(&self) -> [[f32; 2]; 3] {
        // The platform's own sine differs in its last bit from system to system.
        let (sin, cos) = libm::sincosf(self.rotation);
        let [u, v] = self.scale;
        // V runs downward, so a counter-clockwise turn takes the U axis toward negative V.
        [[u * cos, 0.0 - u * sin], [v * sin, v * cos], self.offset]
    }
}

/// An image, still encoded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image {
    /// As in the file.
    pub name: String,
    /// Its index in the file's `images`.
    pub source_index: usize,
    /// Its path, if it is a side file.
    pub path: Option<String>,
    /// PNG, JPEG, WebP or KTX2 data. Tell which by content: names and MIME types are often wrong.
    pub data: Blob,
}

//! Materials, and the textures and images that they use.

use crate::Blob;

/// A material. Its colours are linear, and its default is glTF's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name.
    pub name: String,
    /// Its index in the file's `materials`.
    pub source_index: usize,
    /// Multiplies the base colour texture.
    pub base_color: [f32; 4],
    /// In sRGB, with linear alpha.
    pub base_color_texture: Option<Texture>,
    /// Multiplies the blue channel of the metallic-roughness texture.
    pub metallic: f32,
    /// Multiplies its green channel.
    pub roughness: f32,
    /// Linear data.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent-space normals.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal texture's x and y.
    pub normal_scale: f32,
    /// Occlusion, in the red channel.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies.
    pub occlusion_strength: f32,
    /// Multiplies the emissive texture.
    pub emissive: [f32; 3],
    /// In sRGB.
    pub emissive_texture: Option<Texture>,
    /// Multiplies the emission.
    pub emissive_strength: f32,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown without lighting.
    pub unlit: bool,
    /// If present, it replaces the base colour, metallic and roughness.
    pub specular_glossiness: Option<SpecularGlossiness>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            source_index: 0,
            base_color: [1.0; 4],
            base_color_texture: None,
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            emissive_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            specular_glossiness: None,
        }
    }
}

/// The values of `KHR_materials_pbrSpecularGlossiness`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecularGlossiness {
    /// Multiplies the diffuse texture.
    pub diffuse: [f32; 4],
    /// In sRGB, with linear alpha.
    pub diffuse_texture: Option<Texture>,
    /// Multiplies the colour of the specular-glossiness texture.
    pub specular: [f32; 3],
    /// Multiplies its alpha.
    pub glossiness: f32,
    /// The specular colour in sRGB, and glossiness in alpha.
    pub specular_glossiness_texture: Option<Texture>,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// A point is either drawn or not.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// Opacity.
    Blend,
}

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
    /// The offset.
    pub offset: [f32; 2],
    /// In radians, turning the UVs counter-clockwise as the image is seen.
    pub rotation: f32,
    /// The scale.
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
    /// Its name.
    pub name: String,
    /// Its index in the file's `images`.
    pub source_index: usize,
    /// Its path, if it is a side file.
    pub path: Option<String>,
    /// PNG, JPEG, WebP or KTX2 data. Tell which by content: names and MIME types are often wrong.
    pub data: Blob,
}

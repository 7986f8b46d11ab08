//! Materials and their extensions.

use super::texture::Texture;

/// A material. Its colours are linear, and its default is glTF's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`](crate::Scene::extras).
    pub extras: String,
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
    /// Its other `KHR_materials_*` extensions, in the order of their names.
    pub extensions: Vec<MaterialExtension>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            extras: String::new(),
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
            extensions: Vec::new(),
        }
    }
}

impl Material {
    /// The extension with this name, such as `KHR_materials_transmission`.
    pub fn extension(&self, name: &str) -> Option<&MaterialExtension> {
        self.extensions.iter().find(|extension| extension.name == name)
    }

    /// The texture of every slot that has one, those of extensions included.
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        let core = [
            &mut self.base_color_texture,
            &mut self.metallic_roughness_texture,
            &mut self.normal_texture,
            &mut self.occlusion_texture,
            &mut self.emissive_texture,
        ];
        let specular = (self.specular_glossiness.iter_mut())
            .flat_map(|s| [&mut s.diffuse_texture, &mut s.specular_glossiness_texture]);
        let extended = self.extensions.iter_mut().flat_map(|extension| &mut extension.textures);
        specular.chain(core).flatten().chain(extended.map(|slot| &mut slot.texture))
    }
}

/// One extension of a material, such as clear coat or transmission, under glTF's own names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialExtension {
    /// Such as `KHR_materials_sheen`.
    pub name: &'static str,
    /// All its numbers, with defaults filled in. An `attenuationDistance` that is infinite is left
    /// out, and so is `clearcoatNormalTexture.scale` without that texture.
    pub factors: Vec<Factor>,
    /// Those of its slots that have a texture.
    pub textures: Vec<ExtensionTexture>,
}

impl MaterialExtension {
    /// The numbers of the factor with this name, such as `transmissionFactor`.
    pub fn factor(&self, name: &str) -> Option<&[f32]> {
        self.factors.iter().find(|factor| factor.name == name).map(|factor| &*factor.values)
    }
}

/// A number or a colour of a [`MaterialExtension`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Factor {
    /// Its JSON path within the extension, such as `sheenColorFactor`.
    pub name: &'static str,
    /// One number, or the three of a linear colour.
    pub values: Vec<f32>,
}

/// A texture slot of a [`MaterialExtension`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExtensionTexture {
    /// Its JSON member, such as `sheenColorTexture`.
    pub name: &'static str,
    /// What the slot reads from the image.
    pub content: TextureContent,
    /// The image, and how it is sampled.
    pub texture: Texture,
}

/// What a slot reads from its image, which decides how that may be filtered and compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureContent {
    /// A colour in sRGB. Alpha is not read.
    Color,
    /// Tangent-space normals.
    Normal,
    /// Linear numbers in red, green or blue. Alpha is not read.
    Data,
    /// A linear number in alpha alone.
    Alpha,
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

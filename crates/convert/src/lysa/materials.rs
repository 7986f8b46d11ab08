//! glTF's materials in the terms of Lysa's shaders.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lysa_assets_format::{self as assets, AddressMode, CullMode, Slot, Transparency};
use lysa_gltf_import::{AlphaMode, Filter, Material, Scene, SpecularGlossiness, Texture, Wrap};

use super::names;
use crate::images::{Images, Request};
use crate::loss::{LossKind, Losses, label};
use crate::report::Role;
use crate::texture::{Alpha, Recipe, Specular};

const WHITE: [f32; 4] = [1.0; 4];

/// Which material a surface needs. The order is that of the output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    /// It is a copy that culls nothing, as nothing shows that Lysa flips a mirrored node's winding.
    pub mirrored: bool,
    /// `None` for glTF's default material, without which Lysa would draw the surface pink.
    pub source: Option<usize>,
}

/// The output's materials. A slot's texture is an index into `requests` until [`Self::bind`].
pub(super) struct Materials {
    keys: Vec<MaterialKey>,
    names: Vec<String>,
    values: Vec<assets::Material<'static>>,
}

impl Materials {
    pub fn new(
        scene: &Scene,
        keys: &BTreeSet<MaterialKey>,
        requests: &mut Vec<Request>,
        losses: &mut Losses,
    ) -> Self {
        let source_names = scene.materials.iter().map(|material| material.name.as_str());
        let source_names = names::shorten("material", source_names, losses);
        let default = Material::default();
        let (mut names, mut values) = (Vec::new(), Vec::new());
        let mut converted = BTreeMap::new();
        for &MaterialKey { mirrored, source } in keys {
            let name = source.map_or("default", |source| &source_names[source]);
            let is_second = converted.contains_key(&source);
            names.push(names::suffixed(name, if is_second { "~mirrored" } else { "" }));
            let value = *converted.entry(source).or_insert_with(|| {
                let source = source.map_or(&default, |source| &scene.materials[source]);
                note_losses(source, losses);
                Builder { source, requests }.material()
            });
            let cull_mode = if mirrored { CullMode::None } else { value.cull_mode };
            values.push(assets::Material { cull_mode, ..value });
        }
        Self { keys: keys.iter().copied().collect(), names, values }
    }

    /// Makes the textures, now that each request's image is known. Lysa uploads an image once for
    /// each texture, so equal ones are shared.
    pub fn bind(&mut self, images: &Images) -> Vec<assets::Texture> {
        let mut textures = Vec::new();
        let mut indices = HashMap::new();
        for slot in self.values.iter_mut().flat_map(slots_mut) {
            slot.texture = slot.texture.map(|request| {
                let texture = sampled(images.image_of(request), &images.requests[request].texture);
                *indices.entry(texture).or_insert_with(|| {
                    textures.push(texture);
                    textures.len() - 1
                })
            });
        }
        textures
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn index_of(&self, key: MaterialKey) -> usize {
        self.keys.partition_point(|&other| other < key)
    }

    pub fn records(&self) -> Vec<assets::Material<'_>> {
        let named = self.values.iter().zip(&self.names);
        named.map(|(value, name)| assets::Material { name, ..*value }).collect()
    }
}

/// The UV sets of the textures that are kept, starting with the one whose loss would show most.
pub(super) fn uv_sets_by_priority(source: &Material) -> Vec<usize> {
    let mut requests = Vec::new();
    Builder { source, requests: &mut requests }.material();
    requests.iter().map(|request| request.texture.uv_set).collect()
}

fn note_losses(source: &Material, losses: &mut Losses) {
    let name = label(&source.name, "materials", source.source_index);
    if source.occlusion_texture.is_some() {
        losses.add(LossKind::Occlusion, &name);
    }
    if source.unlit {
        losses.add(LossKind::Materials, format!("{name} (unlit)"));
    } else if source.specular_glossiness.is_some() {
        losses.add(LossKind::Materials, format!("{name} (specular-glossiness)"));
    }
    if source.normal_scale < 0.0 {
        losses.add(LossKind::Materials, format!("{name} (negative normal scale)"));
    }
}

/// Converts one material, asking for its images in order of importance.
struct Builder<'a> {
    source: &'a Material,
    requests: &'a mut Vec<Request>,
}

impl Builder<'_> {
    fn material(&mut self) -> assets::Material<'static> {
        let source = self.source;
        let mut material = assets::Material {
            cull_mode: if source.double_sided { CullMode::None } else { CullMode::Back },
            ..Default::default()
        };
        (material.transparency, material.alpha_scissor) = match source.alpha_mode {
            AlphaMode::Opaque => (Transparency::Opaque, 0.0),
            // Only a non-zero scissor tells a cut-out from a blend.
            AlphaMode::Mask { cutoff } => (Transparency::Alpha, cutoff.clamp(1.0 / 255.0, 1.0)),
            AlphaMode::Blend => (Transparency::Alpha, 0.0),
        };
        if source.unlit {
            self.unlit(&mut material);
            return material;
        }
        match specular_of(source) {
            Some(specular) => self.specular_glossiness(&mut material, specular),
            None => self.metallic_roughness(&mut material),
        }
        material.normal_slot =
            self.slot(Role::Normal, source.normal_texture, |source| Recipe::Normal { source });
        // Lysa's loader turns a scale of 0 or less into 1.
        material.normal_scale = source.normal_scale.abs().max(1e-6);
        self.emit(
            &mut material,
            source.emissive,
            source.emissive_texture,
            source.emissive_strength,
        );
        material.roughness_slot = self.roughness_slot();
        material.metallic_slot = material.roughness_slot;
        material
    }

    fn metallic_roughness(&mut self, material: &mut assets::Material<'_>) {
        self.paint(material, self.source.base_color, self.source.base_color_texture);
        (material.metallic, material.roughness) = (self.source.metallic, self.source.roughness);
    }

    fn specular_glossiness(
        &mut self,
        material: &mut assets::Material<'_>,
        source: &SpecularGlossiness,
    ) {
        let (specular, alpha) = (specular_inputs(source), self.alpha());
        match source.diffuse_texture.or(source.specular_glossiness_texture) {
            None => {
                let nearest = specular.factors();
                self.paint(material, nearest.base_color, None);
                (material.metallic, material.roughness) = (nearest.metallic, nearest.roughness);
            }
            texture => {
                let recipe = |_| Recipe::SpecularColor { material: specular, alpha };
                material.albedo_slot = self.slot(Role::Albedo, texture, recipe);
            }
        }
    }

    fn roughness_slot(&mut self) -> Slot {
        let role = Role::MetallicRoughness;
        let Some(source) = specular_of(self.source) else {
            return self.slot(role, self.source.metallic_roughness_texture, |source| {
                Recipe::Data { source }
            });
        };
        let texture = source.specular_glossiness_texture.or(source.diffuse_texture);
        self.slot(role, texture, |_| Recipe::SpecularMetalRough {
            material: specular_inputs(source),
        })
    }

    /// A black metal reflects nothing, so only the emitted colour shows. The albedo carries alpha.
    fn unlit(&mut self, material: &mut assets::Material<'_>) {
        let diffuse = self.source.specular_glossiness.as_ref().and_then(|s| s.diffuse_texture);
        let texture = self.source.base_color_texture.or(diffuse);
        let [r, g, b, a] = self.source.base_color;
        self.emit(material, [r, g, b], texture, 1.0);
        self.paint(material, [0.0, 0.0, 0.0, a], texture.filter(|_| self.alpha() != Alpha::Opaque));
    }

    /// Lysa's albedo texture replaces the colour, so a factor is baked into it.
    fn paint(
        &mut self,
        material: &mut assets::Material<'_>,
        factor: [f32; 4],
        texture: Option<Texture>,
    ) {
        let alpha = self.alpha();
        material.albedo_slot =
            self.slot(Role::Albedo, texture, |source| Recipe::Color { source, factor, alpha });
        let [r, g, b, a] = factor;
        material.albedo = match alpha {
            _ if texture.is_some() => WHITE,
            Alpha::Opaque => [r, g, b, 1.0],
            Alpha::Mask { cutoff } => [r, g, b, if a >= cutoff { 1.0 } else { 0.0 }],
            Alpha::Blend => factor,
        };
    }

    /// Lysa ignores the strength when there is no texture, so it is then folded into the colour.
    fn emit(
        &mut self,
        material: &mut assets::Material<'_>,
        color: [f32; 3],
        texture: Option<Texture>,
        strength: f32,
    ) {
        let recipe = |source| Recipe::Color { source, factor: WHITE, alpha: Alpha::Opaque };
        material.emissive_slot = self.slot(Role::Emissive, texture, recipe);
        (material.emissive, material.emissive_strength) = match texture {
            Some(_) => (color, strength),
            None => (color.map(|channel| (channel * strength).min(f32::MAX)), 1.0),
        };
    }

    fn alpha(&self) -> Alpha {
        match self.source.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask { cutoff } => Alpha::Mask { cutoff },
            AlphaMode::Blend => Alpha::Blend,
        }
    }

    /// A surface has one UV set in the output, so every slot names set 0.
    fn slot(
        &mut self,
        role: Role,
        texture: Option<Texture>,
        recipe: impl Fn(usize) -> Recipe,
    ) -> Slot {
        let Some(texture) = texture else { return Slot::default() };
        self.requests.push(Request { role, recipe: recipe(texture.image), texture });
        Slot {
            texture: Some(self.requests.len() - 1),
            uv_set: 0,
            transform: texture.transform.columns(),
        }
    }
}

/// The extension's values, unless the exporter's own fallback has a colour texture that they lack.
fn specular_of(material: &Material) -> Option<&SpecularGlossiness> {
    let specular = material.specular_glossiness.as_ref();
    specular.filter(|s| s.diffuse_texture.is_some() || material.base_color_texture.is_none())
}

fn specular_inputs(source: &SpecularGlossiness) -> Specular {
    Specular {
        diffuse: source.diffuse_texture.map(|texture| texture.image),
        specular_glossiness: source.specular_glossiness_texture.map(|texture| texture.image),
        diffuse_factor: source.diffuse,
        specular_factor: source.specular,
        glossiness_factor: source.glossiness,
    }
}

fn slots_mut<'a>(material: &'a mut assets::Material<'_>) -> [&'a mut Slot; 5] {
    [
        &mut material.albedo_slot,
        &mut material.metallic_slot,
        &mut material.roughness_slot,
        &mut material.emissive_slot,
        &mut material.normal_slot,
    ]
}

fn sampled(image: usize, Texture { sampler, .. }: &Texture) -> assets::Texture {
    let filter = |filter| match filter {
        Filter::Nearest => assets::Filter::Nearest,
        Filter::Linear => assets::Filter::Linear,
    };
    let address = |wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::MirroredRepeat => AddressMode::MirroredRepeat,
        Wrap::ClampToEdge => AddressMode::ClampToEdge,
    };
    assets::Texture {
        image: Some(image),
        min_filter: filter(sampler.min_filter),
        mag_filter: filter(sampler.mag_filter),
        address_u: address(sampler.wrap_u),
        address_v: address(sampler.wrap_v),
    }
}

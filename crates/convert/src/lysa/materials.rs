//! Lysa's materials: one for each way in which surfaces use one of the scene's, and their textures.

use std::collections::{BTreeMap, BTreeSet};

use lysa_assets_format::{self as assets, CullMode, Slot};
use lysa_gltf_import::{AlphaMode, Material, Primitive, Scene};

use super::tree::Winding;
use super::{names, shader};
use crate::geometry;
use crate::images::{Images, Request};
use crate::loss::Losses;
use crate::shading::{DEFAULT_NAME, WHITE};
use crate::textures::Textures;

/// Which material a surface needs. The order is that of the output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    /// Lysa does not flip a mirrored node's winding, so a copy culls the other side.
    winding: Winding,
    /// `None` for glTF's default material, without which Lysa would draw the surface pink.
    source: Option<usize>,
    /// The bits of the colour that all its vertices have, which a copy holds in its factor.
    tint: Option<[u32; 4]>,
}

impl MaterialKey {
    pub fn of(scene: &Scene, primitive: &Primitive, winding: Winding) -> Self {
        let tint = single_color(scene, primitive).filter(|&color| color != WHITE);
        Self {
            winding: if is_culled(scene, primitive) { winding } else { Winding::Kept },
            source: primitive.material,
            tint: tint.map(|color| color.map(f32::to_bits)),
        }
    }

    pub fn cull_mode(self, scene: &Scene) -> CullMode {
        match self.winding {
            _ if self.source.is_some_and(|s| scene.materials[s].double_sided) => CullMode::None,
            Winding::Kept => CullMode::Back,
            Winding::Reversed => CullMode::Front,
            Winding::Changing => CullMode::None,
        }
    }

    pub fn alpha_mode(self, scene: &Scene) -> AlphaMode {
        self.source.map_or(AlphaMode::Opaque, |source| shader::alpha_mode(&scene.materials[source]))
    }

    fn material(self, scene: &Scene) -> Material {
        let mut material = self.source.map(|s| scene.materials[s].clone()).unwrap_or_default();
        let diffuse = material.specular_glossiness.as_mut().map(|specular| &mut specular.diffuse);
        for color in diffuse.into_iter().chain([&mut material.base_color]) {
            let tint = self.tint.into_iter().flatten().map(f32::from_bits);
            color.iter_mut().zip(tint).for_each(|(channel, tint)| *channel *= tint);
        }
        material
    }
}

pub(super) fn is_culled(scene: &Scene, primitive: &Primitive) -> bool {
    primitive.material.is_none_or(|material| !scene.materials[material].double_sided)
}

/// The colour that all vertices show, if they show one. Alpha does not show on an opaque surface.
pub(super) fn single_color(scene: &Scene, primitive: &Primitive) -> Option<[f32; 4]> {
    let is_opaque =
        primitive.material.is_none_or(|m| scene.materials[m].alpha_mode == AlphaMode::Opaque);
    let shown = |&[r, g, b, a]: &[f32; 4]| {
        [r, g, b, if is_opaque { 1.0 } else { a }].map(|channel| channel.clamp(0.0, 1.0))
    };
    let color = primitive.colors.first().map_or(WHITE, shown);
    primitive.colors.iter().all(|other| geometry::looks_alike(shown(other), color)).then_some(color)
}

/// A slot's texture is the index of a request until [`Self::bind`].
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
        let mut copies = BTreeMap::new();
        let names = keys.iter().map(|key| {
            let name = key.source.map_or(DEFAULT_NAME, |source| &source_names[source]);
            match *copies.entry(key.source).and_modify(|copy| *copy += 1).or_insert(1) {
                1 => name.to_owned(),
                2 if key.winding != Winding::Kept => names::suffixed(name, "~mirrored"),
                copy => names::suffixed(name, &format!("~{copy}")),
            }
        });
        let values = keys.iter().map(|key| assets::Material {
            cull_mode: key.cull_mode(scene),
            ..shader::translate(&key.material(scene), requests)
        });
        Self {
            keys: keys.iter().copied().collect(),
            names: names.collect(),
            values: values.collect(),
        }
    }

    /// Makes the textures, now that each request's image is known. Lysa uploads an image once for
    /// each texture, so equal ones are shared.
    pub fn bind(&mut self, images: &Images) -> Vec<assets::Texture> {
        let mut textures = Textures::default();
        for slot in self.values.iter_mut().flat_map(slots_mut) {
            slot.texture = slot.texture.map(|request| {
                textures
                    .index_of(images.image_of(request), images.requests[request].texture.sampler)
            });
        }
        textures.into_list()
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

fn slots_mut<'a>(material: &'a mut assets::Material<'_>) -> [&'a mut Slot; 5] {
    [
        &mut material.albedo_slot,
        &mut material.metallic_slot,
        &mut material.roughness_slot,
        &mut material.emissive_slot,
        &mut material.normal_slot,
    ]
}

//! Materials. No fault in one refuses a file: a wrong value gives way to its default.

use std::collections::BTreeMap;

use super::subset::Subset;
use super::textures;
use crate::document::extensions::{EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS, UNLIT};
use crate::document::{Document, Fields, MATERIAL_EXTENSIONS, Schema};
use crate::notes::{Notes, label};
use crate::options::Options;
use crate::scene::{
    AlphaMode, ExtensionTexture, Factor, Material, MaterialExtension, OmissionKind,
    SpecularGlossiness, Texture,
};

pub(super) struct Materials {
    pub list: Vec<Material>,
    /// The used images, by their index in the file, each with the materials that use it.
    pub users: BTreeMap<usize, Vec<String>>,
}

pub(super) fn read(
    document: &Document,
    used: &Subset,
    options: &Options,
    notes: &Notes,
) -> Materials {
    let mut users: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    let materials = used.iter().map(|index| {
        let mut reader = Reader { document, options, notes, lost_a_texture: false };
        let json = document.item("materials", index, notes);
        let mut material = Material {
            source_index: index,
            extras: document.extras.of("materials", index),
            ..json.map(|json| reader.material(&json)).unwrap_or_default()
        };
        let name = label(Some(&material.name), "materials", index);
        for image in Subset::new(material.textures_mut().map(|texture| texture.image)).iter() {
            users.entry(image).or_default().push(name.clone());
        }
        if reader.lost_a_texture {
            notes.omit(OmissionKind::Texture, name);
        }
        material
    });
    let mut list: Vec<Material> = materials.collect();
    let images = Subset::new(users.keys().copied());
    for texture in list.iter_mut().flat_map(Material::textures_mut) {
        texture.image = images.position(texture.image);
    }
    Materials { list, users }
}

/// Reads one material. Its textures name images by their index in the file.
struct Reader<'a> {
    document: &'a Document,
    options: &'a Options,
    notes: &'a Notes,
    lost_a_texture: bool,
}

impl Reader<'_> {
    fn material(&mut self, json: &Fields<'_>) -> Material {
        let (pbr, own) = (json.object("pbrMetallicRoughness"), json.object("extensions"));
        let (normal, occlusion) = (json.object("normalTexture"), json.object("occlusionTexture"));
        let specular = Some(own.object(SPECULAR_GLOSSINESS)).filter(Fields::exists);
        let extensions = MATERIAL_EXTENSIONS.iter().filter_map(|schema| {
            let json = Some(own.object(schema.name)).filter(Fields::exists)?;
            Some(self.extension(schema, &json))
        });
        Material {
            extensions: extensions.collect(),
            name: json.name(),
            base_color: pbr.numbers("baseColorFactor", [1.0; 4]),
            base_color_texture: self.texture(&pbr.object("baseColorTexture")),
            metallic: pbr.number("metallicFactor").unwrap_or(1.0),
            roughness: pbr.number("roughnessFactor").unwrap_or(1.0),
            metallic_roughness_texture: self.texture(&pbr.object("metallicRoughnessTexture")),
            normal_texture: self.texture(&normal),
            normal_scale: normal.number("scale").unwrap_or(1.0),
            occlusion_texture: self.texture(&occlusion),
            occlusion_strength: occlusion.number("strength").unwrap_or(1.0),
            emissive: json.numbers("emissiveFactor", [0.0; 3]),
            emissive_texture: self.texture(&json.object("emissiveTexture")),
            emissive_strength: (own.object(EMISSIVE_STRENGTH).number("emissiveStrength"))
                .unwrap_or(1.0),
            alpha_mode: alpha_mode(json),
            double_sided: json.flag("doubleSided").unwrap_or(false),
            unlit: own.keys().any(|name| name == UNLIT),
            specular_glossiness: specular.map(|json| self.specular_glossiness(&json)),
            ..Material::default()
        }
    }

    fn specular_glossiness(&mut self, json: &Fields<'_>) -> SpecularGlossiness {
        SpecularGlossiness {
            diffuse: json.numbers("diffuseFactor", [1.0; 4]),
            diffuse_texture: self.texture(&json.object("diffuseTexture")),
            specular: json.numbers("specularFactor", [1.0; 3]),
            glossiness: json.number("glossinessFactor").unwrap_or(1.0),
            specular_glossiness_texture: self.texture(&json.object("specularGlossinessTexture")),
        }
    }

    fn extension(&mut self, schema: &Schema, json: &Fields<'_>) -> MaterialExtension {
        let textures = schema.textures.iter().filter_map(|&(name, content)| {
            Some(ExtensionTexture { name, content, texture: self.texture(&json.object(name))? })
        });
        let textures: Vec<_> = textures.collect();
        let factors = schema.factors.iter().filter_map(|&(name, default)| {
            let values = match (name.split_once('.'), default) {
                (Some((slot, key)), _) => {
                    textures.iter().find(|texture| texture.name == slot)?;
                    vec![json.object(slot).number(key).unwrap_or(default[0])]
                }
                (None, &[r, g, b]) => json.numbers(name, [r, g, b]).into(),
                (None, [f32::INFINITY]) => vec![json.limit(name)?],
                (None, _) => vec![json.number(name).unwrap_or(default[0])],
            };
            Some(Factor { name, values })
        });
        MaterialExtension { name: schema.name, factors: factors.collect(), textures }
    }

    fn texture(&mut self, slot: &Fields<'_>) -> Option<Texture> {
        let index = slot.index("index")?;
        let texture = textures::read(self.document, slot, index, self.options, self.notes);
        self.lost_a_texture |= texture.is_none();
        texture
    }
}

fn alpha_mode(json: &Fields<'_>) -> AlphaMode {
    match json.text("alphaMode").map(str::to_ascii_uppercase).as_deref() {
        None | Some("OPAQUE") => AlphaMode::Opaque,
        Some("MASK") => AlphaMode::Mask { cutoff: json.number("alphaCutoff").unwrap_or(0.5) },
        Some("BLEND") => AlphaMode::Blend,
        Some(_) => {
            json.mend("alphaMode", "it is not OPAQUE, MASK or BLEND; taken as OPAQUE");
            AlphaMode::Opaque
        }
    }
}

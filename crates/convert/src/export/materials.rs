//! Materials, textures and samplers.

use lysa_assets_format::model::{AlphaMode, Extension, Material, Model};
use lysa_assets_format::{AddressMode, CullMode, Filter, Slot, Texture};
use serde_json::{Value, json};

use super::json::{Object, number, numbers};

/// The textures that have an image.
#[derive(Default)]
pub(super) struct Textures {
    pub list: Vec<Value>,
    pub samplers: Vec<Value>,
    /// Where each of the model's textures is in `list`.
    positions: Vec<Option<usize>>,
}

impl Textures {
    /// `images` says where each of the model's images is in the glTF.
    pub fn new(model: &Model<'_>, images: &[Option<usize>]) -> Self {
        let mut all = Self::default();
        for texture in model.textures.iter() {
            let source = texture.image.and_then(|image| images[image]);
            all.positions.push(source.map(|_| all.list.len()));
            let Some(source) = source else { continue };
            let sampler = sampler(texture);
            // There are only 36 different ones to search.
            let known = all.samplers.iter().position(|other| *other == sampler);
            let index = known.unwrap_or(all.samplers.len());
            all.samplers.extend(known.is_none().then_some(sampler));
            all.list.push(json!({ "source": source, "sampler": index }));
        }
        all
    }

    /// `None` for a slot without a texture.
    fn reference(&self, slot: Slot) -> Option<Object> {
        let index = self.positions[slot.texture?]?;
        let moves = slot.transform != Slot::default().transform;
        let reference = Object::default()
            .with("index", index)
            .with("texCoord", Some(slot.uv_set).filter(|&set| set > 0))
            .with_extension("KHR_texture_transform", moves.then(|| transform(slot.transform)));
        Some(reference)
    }
}

/// With OpenGL's codes.
fn sampler(texture: Texture) -> Value {
    let wrap = |mode| match mode {
        AddressMode::Repeat => 10497,
        AddressMode::MirroredRepeat => 33648,
        AddressMode::ClampToEdge | AddressMode::ClampToBorder => 33071,
    };
    json!({
        "magFilter": if texture.mag_filter == Filter::Nearest { 9728 } else { 9729 },
        "minFilter": if texture.min_filter == Filter::Nearest { 9986 } else { 9987 },
        "wrapS": wrap(texture.address_u),
        "wrapT": wrap(texture.address_v),
    })
}

/// The columns are `u * (cos, -sin)`, `v * (sin, cos)` and the offset.
fn transform([a, b, offset]: [[f32; 2]; 3]) -> Object {
    let rotation = match (a, b) {
        ([_, 0.0], [0.0, _]) => 0.0,
        ([0.0, 0.0], _) => libm::atan2f(b[0], b[1]),
        _ => libm::atan2f(-a[1], a[0]),
    };
    let (sin, cos) = libm::sincosf(rotation);
    Object::default()
        .with_numbers("offset", offset, [0.0; 2])
        .with_number("rotation", rotation, 0.0)
        .with_numbers("scale", [a[0] * cos - a[1] * sin, b[0] * sin + b[1] * cos], [1.0; 2])
}

pub(super) fn material(of: Material<'_>, textures: &Textures, warnings: &mut Vec<String>) -> Value {
    let slot = |slot| textures.reference(slot);
    if of.metallic_slot != of.roughness_slot {
        warnings.push(format!(
            "material {:?} has different textures for metallic and roughness; glTF has one for both",
            of.name
        ));
    }
    let pbr = Object::default()
        .with_numbers("baseColorFactor", of.base_color, [1.0; 4])
        .with("baseColorTexture", slot(of.base_color_slot))
        .with_number("metallicFactor", of.metallic, 1.0)
        .with_number("roughnessFactor", of.roughness, 1.0)
        .with("metallicRoughnessTexture", slot(of.roughness_slot).or(slot(of.metallic_slot)));
    let (alpha_mode, cutoff) = match of.alpha_mode {
        AlphaMode::Opaque => (None, None),
        AlphaMode::Mask { cutoff } => (Some("MASK"), Some(number(cutoff))),
        AlphaMode::Blend => (Some("BLEND"), None),
    };
    // glTF's emitted colour goes no higher than 1.
    let peak = of.emissive.into_iter().fold(1.0, f32::max);
    let strength = Some(of.emissive_strength * peak).filter(|&strength| strength != 1.0);
    let strength = strength.map(|x| Object::default().with("emissiveStrength", number(x)));
    let normal = slot(of.normal_slot).map(|to| to.with_number("scale", of.normal_scale, 1.0));
    let occlusion =
        slot(of.occlusion_slot).map(|to| to.with_number("strength", of.occlusion_strength, 1.0));
    let core = Object::labelled(of.name, of.extras)
        .with("pbrMetallicRoughness", pbr)
        .with("normalTexture", normal)
        .with("occlusionTexture", occlusion)
        .with("emissiveTexture", slot(of.emissive_slot))
        .with_numbers("emissiveFactor", of.emissive.map(|part| part / peak), [0.0; 3])
        .with("alphaMode", alpha_mode)
        .with("alphaCutoff", cutoff)
        .with("doubleSided", (of.cull_mode == CullMode::None).then_some(true))
        .with_extension("KHR_materials_emissive_strength", strength)
        .with_extension("KHR_materials_unlit", of.unlit.then(Object::default));
    let extended = of.extensions.iter().fold(core, |material, own| {
        material.with_extension(own.name, Some(extension(&own, textures)))
    });
    extended.into()
}

fn extension(of: &Extension<'_>, textures: &Textures) -> Object {
    // A factor with a name like `clearcoatNormalTexture.scale` belongs to that slot.
    let with_factors = |object: Object, prefix: &str| {
        of.factors.iter().fold(object, |object, factor| {
            match (factor.name.strip_prefix(prefix), &factor.values.to_vec()[..]) {
                (Some(key), &[value]) if !key.contains('.') => object.with(key, number(value)),
                (Some(key), values) if !key.contains('.') => {
                    object.with(key, numbers(values.to_vec()))
                }
                _ => object,
            }
        })
    };
    of.slots.iter().fold(with_factors(Object::default(), ""), |object, named| {
        let prefix = format!("{}.", named.name);
        object.with(named.name, textures.reference(named.slot).map(|to| with_factors(to, &prefix)))
    })
}

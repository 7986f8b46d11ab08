//! Materials and their textures.

use gltf::json::texture::{self, Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{Root, material};
use serde::Deserialize;

use super::Subset;
use crate::document::extensions::{self, Extensions};
use crate::document::label;
use crate::error::{Result, ensure_finite, invalid};
use crate::{
    AlphaMode, Filter, Material, Omission, OmissionKind, Options, Sampler, SpecularGlossiness,
    Texture, UvTransform, Wrap,
};

/// Reads the used materials, and says which of the file's images they use.
pub(super) fn read(
    root: &Root,
    used: &Subset,
    options: &Options,
    omissions: &mut Vec<Omission>,
) -> Result<(Vec<Material>, Subset)> {
    let materials = used.iter().map(|index| {
        let mut reader =
            Reader { root, options, at: format!("materials[{index}]"), lost_a_texture: false };
        let material = reader.material(index)?;
        if reader.lost_a_texture {
            let item = label(Some(&material.name), "materials", index);
            omissions.push(Omission::new(OmissionKind::Texture, item));
        }
        Ok(material)
    });
    let mut materials = materials.collect::<Result<Vec<_>>>()?;
    let images = Subset::new(materials.iter().flat_map(|material| images_of(material).0));
    for texture in materials.iter_mut().flat_map(textures_mut) {
        texture.image = images.position(texture.image);
    }
    Ok((materials, images))
}

pub(super) fn images_of(material: &Material) -> Subset {
    Subset::new(textures_mut(&mut material.clone()).map(|texture| texture.image))
}

fn textures_mut(material: &mut Material) -> impl Iterator<Item = &mut Texture> {
    let specular = material.specular_glossiness.iter_mut();
    let core = [
        &mut material.base_color_texture,
        &mut material.metallic_roughness_texture,
        &mut material.normal_texture,
        &mut material.occlusion_texture,
        &mut material.emissive_texture,
    ];
    specular
        .flat_map(|s| [&mut s.diffuse_texture, &mut s.specular_glossiness_texture])
        .chain(core)
        .flatten()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrengthJson {
    emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossinessJson {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
    specular_factor: Option<[f32; 3]>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<Info>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TransformJson {
    offset: Option<[f32; 2]>,
    rotation: Option<f32>,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

#[derive(Deserialize)]
struct SourceJson {
    source: Option<usize>,
}

/// What the three kinds of texture reference in glTF's JSON have in common.
struct Reference {
    texture: usize,
    uv_set: u32,
    extensions: Extensions,
}

macro_rules! reference {
    ($json:expr) => {
        $json.as_ref().map(|json| Reference {
            texture: json.index.value(),
            uv_set: json.tex_coord,
            extensions: Extensions::of(&json.extensions),
        })
    };
}

/// Reads one material. Its textures name images by their index in the file.
struct Reader<'a> {
    root: &'a Root,
    options: &'a Options,
    at: String,
    lost_a_texture: bool,
}

impl Reader<'_> {
    fn material(&mut self, index: usize) -> Result<Material> {
        let json = &self.root.materials[index];
        let pbr = &json.pbr_metallic_roughness;
        let own = Extensions::of(&json.extensions);
        let strength: Option<EmissiveStrengthJson> =
            own.get(extensions::EMISSIVE_STRENGTH, &self.at)?;
        let specular = own.get(extensions::SPECULAR_GLOSSINESS, &self.at)?;
        let material = Material {
            name: json.name.clone().unwrap_or_default(),
            source_index: index,
            base_color: pbr.base_color_factor.0,
            base_color_texture: self.texture(
                reference!(pbr.base_color_texture),
                "pbrMetallicRoughness.baseColorTexture",
            )?,
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            metallic_roughness_texture: self.texture(
                reference!(pbr.metallic_roughness_texture),
                "pbrMetallicRoughness.metallicRoughnessTexture",
            )?,
            normal_texture: self.texture(reference!(json.normal_texture), "normalTexture")?,
            normal_scale: json.normal_texture.as_ref().map_or(1.0, |texture| texture.scale),
            occlusion_texture: self
                .texture(reference!(json.occlusion_texture), "occlusionTexture")?,
            occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |t| t.strength.0),
            emissive: json.emissive_factor.0,
            emissive_texture: self.texture(reference!(json.emissive_texture), "emissiveTexture")?,
            emissive_strength: strength.and_then(|json| json.emissive_strength).unwrap_or(1.0),
            alpha_mode: self.alpha_mode(json)?,
            double_sided: json.double_sided,
            unlit: own.has(extensions::UNLIT),
            specular_glossiness: specular
                .map(|json| self.specular_glossiness(&json))
                .transpose()?,
        };
        let Material { metallic, roughness, normal_scale, occlusion_strength, .. } = material;
        let scalars =
            [metallic, roughness, normal_scale, occlusion_strength, material.emissive_strength];
        ensure_finite(
            &[&scalars[..], &material.base_color, &material.emissive].concat(),
            &self.at,
        )?;
        Ok(material)
    }

    fn alpha_mode(&self, json: &material::Material) -> Result<AlphaMode> {
        let cutoff = json.alpha_cutoff.unwrap_or_default().0;
        ensure_finite(&[cutoff], format_args!("{}.alphaCutoff", self.at))?;
        match json.alpha_mode {
            Checked::Valid(material::AlphaMode::Opaque) => Ok(AlphaMode::Opaque),
            Checked::Valid(material::AlphaMode::Mask) => Ok(AlphaMode::Mask { cutoff }),
            Checked::Valid(material::AlphaMode::Blend) => Ok(AlphaMode::Blend),
            Checked::Invalid => {
                Err(invalid(format!("{}.alphaMode", self.at), "it must be OPAQUE, MASK or BLEND"))
            }
        }
    }

    fn specular_glossiness(&mut self, json: &SpecularGlossinessJson) -> Result<SpecularGlossiness> {
        let slot = |name| format!("extensions.{}.{name}", extensions::SPECULAR_GLOSSINESS);
        let diffuse = json.diffuse_factor.unwrap_or([1.0; 4]);
        let specular = json.specular_factor.unwrap_or([1.0; 3]);
        let glossiness = json.glossiness_factor.unwrap_or(1.0);
        ensure_finite(&[&diffuse[..], &specular, &[glossiness]].concat(), &self.at)?;
        Ok(SpecularGlossiness {
            diffuse,
            diffuse_texture: self
                .texture(reference!(json.diffuse_texture), &slot("diffuseTexture"))?,
            specular,
            glossiness,
            specular_glossiness_texture: self.texture(
                reference!(json.specular_glossiness_texture),
                &slot("specularGlossinessTexture"),
            )?,
        })
    }

    fn texture(&mut self, reference: Option<Reference>, slot: &str) -> Result<Option<Texture>> {
        let Some(reference) = reference else { return Ok(None) };
        let at = format!("{}.{slot}", self.at);
        let json = self.root.textures.get(reference.texture);
        let json = json.ok_or_else(|| invalid(&at, "its index is out of range"))?;
        let Some(image) = image_of(json, reference.texture, self.options)? else {
            self.lost_a_texture = true;
            return Ok(None);
        };
        let TransformJson { offset, rotation, scale, tex_coord } =
            reference.extensions.get(extensions::TEXTURE_TRANSFORM, &at)?.unwrap_or_default();
        let transform = UvTransform {
            offset: offset.unwrap_or_default(),
            rotation: rotation.unwrap_or_default(),
            scale: scale.unwrap_or([1.0; 2]),
        };
        ensure_finite(transform.columns().as_flattened(), &at)?;
        let unstated = texture::Sampler::default();
        let sampler = sampler(json.sampler.map_or(&unstated, |i| &self.root.samplers[i.value()]));
        let uv_set = tex_coord.unwrap_or(reference.uv_set) as usize;
        Ok(Some(Texture { image, sampler, uv_set, transform }))
    }
}

fn image_of(json: &texture::Texture, index: usize, options: &Options) -> Result<Option<usize>> {
    let own = Extensions::of(&json.extensions);
    let source = |name| -> Result<Option<usize>> {
        let json: Option<SourceJson> = own.get(name, format_args!("textures[{index}]"))?;
        Ok(json.and_then(|json| json.source))
    };
    let extended = source(extensions::WEBP)?.or(source(extensions::BASIS)?);
    // The `gltf` crate marks a missing source with the largest index.
    let fallback = Some(json.source.value()).filter(|&source| source != u32::MAX as usize);
    Ok(if options.prefer_extension_images { extended.or(fallback) } else { fallback.or(extended) })
}

/// Values that glTF does not define get the defaults, as in viewers.
fn sampler(json: &texture::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};

    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::ClampToEdge,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::MirroredRepeat,
        _ => Wrap::Repeat,
    };
    let (min_filter, mip_filter) = match json.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Checked::Valid(MinFilter::Linear)) => (Linear, None),
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        _ => (Linear, Some(Linear)),
    };
    let is_blocky = json.mag_filter == Some(Checked::Valid(MagFilter::Nearest));
    let mag_filter = if is_blocky { Nearest } else { Linear };
    Sampler {
        mag_filter,
        min_filter,
        mip_filter,
        wrap_u: wrap(json.wrap_s),
        wrap_v: wrap(json.wrap_t),
    }
}

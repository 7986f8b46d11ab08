//! What a material's slots hold in the finished file, decoded again.

use bcn_encode::{Decoder, Format};
use lysa_assets_format::model::Model;
use lysa_assets_format::{Image, ImageFormat, Slot};
use lysa_convert::Target;
use lysa_gltf_test_kit::{Gltf, Value, flat_png, json};

use crate::{Output, convert, convert_for};

/// The format, and the texels of each level.
fn decoded(output: &Output, slot: Slot) -> (ImageFormat, Vec<Vec<[u8; 4]>>) {
    let image = output.image_of(slot.texture);
    (image.format(), levels(&image))
}

fn levels(image: &Image<'_>) -> Vec<Vec<[u8; 4]>> {
    let levels = image.levels().map(|level| {
        let (layout, data) = (level.layout(), level.data());
        let pitch = layout.pitch as usize;
        let bytes = match image.format() {
            ImageFormat::RGBA8 | ImageFormat::RGBA8_SRGB => data
                .chunks(pitch)
                .flat_map(|row| &row[..layout.row_bytes as usize])
                .copied()
                .collect(),
            _ => Decoder::new(Format::Bc7)
                .row_pitch(pitch)
                .decode(data, layout.width, layout.height)
                .unwrap(),
        };
        Vec::from(bytes.as_chunks().0)
    });
    levels.collect()
}

/// The top level of a slot of the whole model.
fn top_level(model: &Model<'_>, slot: Slot) -> Vec<[u8; 4]> {
    let texture = model.textures.to_vec()[slot.texture.unwrap()];
    levels(&model.images.to_vec()[texture.image.unwrap()]).remove(0)
}

#[track_caller]
fn assert_flat(output: &Output, slot: Slot, format: ImageFormat, wanted: [u8; 4]) {
    let (stored, levels) = decoded(output, slot);
    assert_eq!((stored, levels.last().unwrap().len()), (format, 1));
    for texel in levels.concat() {
        let is_near = texel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_near, "{texel:?} is not {wanted:?}");
    }
}

/// A square PNG that states a gamma of 2.2.
fn gamma_png(side: u32, texel: impl Fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0 / 2.2));
    let texels: Vec<u8> = (0..side * side).flat_map(|index| texel(index % side)).collect();
    encoder.write_header().unwrap().write_image_data(&texels).unwrap();
    file
}

fn painted(file: &[u8], alpha_mode: &str, factor: Value) -> Output {
    let pbr = json!({ "baseColorTexture": { "index": 0 }, "baseColorFactor": factor });
    let material = json!({ "pbrMetallicRoughness": pbr, "alphaMode": alpha_mode });
    convert(&Gltf::quad().texture(file).material(material))
}

#[test]
fn only_colour_slots_are_srgb_and_a_gamma_chunk_changes_nothing() {
    const FLAT: [u8; 4] = [128, 128, 255, 255];
    let slot = json!({ "index": 0 });
    let output = convert(&Gltf::quad().texture(&gamma_png(8, |_| FLAT)).material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": slot, "metallicRoughnessTexture": slot },
        "normalTexture": slot,
        "emissiveTexture": slot,
    })));
    let (srgb, linear) = (ImageFormat::BC7_SRGB, ImageFormat::BC7);
    for (slot, format) in
        output.material().slots().into_iter().zip([srgb, linear, linear, srgb, linear])
    {
        assert_flat(&output, slot, format, FLAT);
    }
}

#[test]
fn the_factor_moves_into_the_texture_and_alpha_follows_the_mode() {
    for (mode, stored, wanted) in [("OPAQUE", 0, 255), ("BLEND", 200, 150), ("MASK", 200, 255)] {
        let output =
            painted(&flat_png(129, [255, 77, 255, stored]), mode, json!([0.5, 1, 0, 0.75]));
        let material = output.material();
        assert_eq!((material.albedo, output.report.images[0].size), ([1.0; 4], (132, 132)));
        assert_flat(&output, material.albedo_slot, ImageFormat::BC7_SRGB, [188, 77, 0, wanted]);
    }
}

#[test]
fn thin_leaves_keep_their_share_and_their_colour_in_the_mips() {
    let file = gamma_png(16, |x| if x % 4 == 0 { [0, 255, 0, 255] } else { [255, 255, 255, 0] });
    let output = painted(&file, "MASK", json!([1, 1, 1, 1]));
    for level in &decoded(&output, output.material().albedo_slot).1[..4] {
        let drawn: Vec<_> = level.iter().filter(|texel| texel[3] >= 128).collect();
        assert_eq!(drawn.len(), level.len() / 4);
        assert!(drawn.iter().all(|&&[r, g, b, _]| r.max(b) <= 4 && g >= 251), "{drawn:?}");
    }
}

#[test]
fn glass_is_clear_only_where_its_map_says_and_opaque_in_the_whole_model() {
    let glass = json!({ "transmissionFactor": 1, "transmissionTexture": { "index": 1 } });
    let gltf = Gltf::quad()
        // An opaque material's own alpha means nothing.
        .texture(&flat_png(2, [10, 20, 30, 0]))
        .texture(&gamma_png(2, |x| [255 * x as u8, 0, 0, 255]))
        .material(json!({
            "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorTexture": { "index": 0 } },
            "extensions": { "KHR_materials_transmission": glass },
        }));
    let output = convert(&gltf);
    let (_, levels) = decoded(&output, output.material().albedo_slot);
    assert_eq!(levels[0][..2], [[10, 20, 30, 255], [10, 20, 30, 64]]);
    let model = Model::parse(&output.bytes).unwrap();
    assert_eq!(
        top_level(&model, model.materials.to_vec()[0].base_color_slot)[1],
        [10, 20, 30, 255]
    );
}

#[test]
fn for_the_desktop_images_keep_their_own_colour_and_alpha() {
    const TEXEL: [u8; 4] = [10, 20, 30, 100];
    let gltf = Gltf::quad().texture(&flat_png(2, TEXEL)).material(json!({
        "alphaMode": "MASK",
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": { "index": 0 } },
        "extensions": { "KHR_materials_specular": { "specularTexture": { "index": 0 } } },
    }));
    let output = convert_for(Target::Desktop, &gltf);
    let model = Model::parse(&output.bytes).unwrap();
    let material = &model.materials.to_vec()[0];
    for slot in [material.base_color_slot, material.extensions.to_vec()[0].slots.to_vec()[0].slot] {
        assert_eq!(top_level(&model, slot), [TEXEL; 4]);
    }
}

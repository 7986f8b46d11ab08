//! What a material's slots hold in the finished file, decoded again.

use bcn_encode::{Decoder, Format};
use lysa_assets_format::{ImageFormat, Slot};
use lysa_gltf_test_kit::{Gltf, Value, flat_png, json};

use crate::{Output, convert};

/// The format, and the texels of each level.
fn decoded(output: &Output, slot: Slot) -> (ImageFormat, Vec<Vec<[u8; 4]>>) {
    let image = output.image_of(slot.texture);
    let levels = image.levels().map(|level| {
        let layout = level.layout();
        let decoder = Decoder::new(Format::Bc7).row_pitch(layout.pitch as usize);
        decoder.decode(level.data(), layout.width, layout.height).unwrap().as_chunks().0.to_vec()
    });
    (image.format(), levels.collect())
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
        let output = painted(&flat_png(9, [255, 77, 255, stored]), mode, json!([0.5, 1, 0, 0.75]));
        let material = output.material();
        assert_eq!((material.albedo, output.report.images[0].size), ([1.0; 4], (12, 12)));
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

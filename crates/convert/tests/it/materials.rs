use lysa_assets_format::{AddressMode, CullMode, Filter, ImageFormat, RowPitch, Transparency};
use lysa_convert::{Backend, Conversion, Error, Format, Hooks, LossKind, Note, Options};
use lysa_gltf_test_kit::{Gltf, Value, assert_near, assert_refused, flat_png, json};

use crate::probes::{ODD_IMAGES, blended, quads};
use crate::{convert, convert_bytes, try_convert};

fn textured(material: Value) -> Gltf {
    Gltf::quad().texture(&flat_png(8, [200, 100, 50, 255])).material(material)
}

#[test]
fn a_surface_without_a_material_gets_gltfs_default() {
    let output = convert(&Gltf::quad());
    let material = output.material();
    assert_eq!((material.albedo, material.metallic, material.roughness), ([1.0; 4], 1.0, 1.0));
    assert_eq!(material.cull_mode, CullMode::Back);
    assert_eq!(output.report.losses, []);
}

#[test]
fn factors_stay_linear_and_alpha_follows_the_mode() {
    let cases = [
        ("OPAQUE", 0.5, (Transparency::Opaque, 0.0, 1.0)),
        ("BLEND", 0.5, (Transparency::Alpha, 0.0, 0.25)),
        ("MASK", 0.5, (Transparency::Alpha, 0.5, 0.0)),
        ("MASK", 0.0, (Transparency::Alpha, 1.0 / 255.0, 1.0)),
    ];
    for (mode, cutoff, (transparency, scissor, alpha)) in cases {
        let pbr = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 0.25] });
        let json = json!({ "pbrMetallicRoughness": pbr, "alphaMode": mode, "alphaCutoff": cutoff });
        let output = convert(&Gltf::quad().material(json));
        let material = output.material();
        assert_eq!((material.transparency, material.alpha_scissor), (transparency, scissor));
        assert_eq!(material.albedo, [0.5, 0.5, 0.5, alpha]);
    }
}

#[test]
fn emissive_strength_is_folded_in_only_without_a_texture() {
    let gltf = textured(json!({
        "emissiveFactor": [1, 0.5, 0],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let plain = convert(&gltf);
    assert_eq!(
        (plain.material().emissive, plain.material().emissive_strength),
        ([4.0, 2.0, 0.0], 1.0)
    );
    assert_eq!(plain.pack().images().len(), 0, "an unused image is dropped");
    let mapped = convert(&gltf.set("materials.0.emissiveTexture.index", 0));
    assert_eq!(
        (mapped.material().emissive, mapped.material().emissive_strength),
        ([1.0, 0.5, 0.0], 4.0)
    );
}

#[test]
fn unlit_becomes_emission_on_a_surface_that_reflects_nothing() {
    let output = convert(&textured(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.25, 1, 1], "baseColorTexture": { "index": 0 } },
        "extensions": { "KHR_materials_unlit": {} },
    })));
    let material = output.material();
    assert_eq!((material.albedo, material.metallic), ([0.0, 0.0, 0.0, 1.0], 1.0));
    assert_eq!((material.emissive, material.albedo_slot.texture), ([0.5, 0.25, 1.0], None));
    assert_eq!(output.image_of(material.emissive_slot.texture).format(), ImageFormat::BC7_SRGB);
    assert_eq!(output.lost(LossKind::Materials), ["materials[0] (unlit)"]);
}

#[test]
fn specular_glossiness_gold_becomes_a_metal() {
    let gold = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3], "glossinessFactor": 0.75 });
    let output = convert(&textured(
        json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": gold } }),
    ));
    assert_near(output.material().albedo, [1.0, 0.8, 0.3, 1.0]);
    assert_near([output.material().metallic, output.material().roughness], [1.0, 0.25]);
}

#[test]
fn a_zero_normal_scale_stays_flat_in_lysa() {
    let output = convert(&textured(json!({ "normalTexture": { "index": 0, "scale": 0 } })));
    assert!((f32::MIN_POSITIVE..1e-5).contains(&output.material().normal_scale));
}

#[test]
fn slots_share_images_and_textures_within_a_colour_space() {
    let pbr =
        json!({ "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 0 } });
    let gltf = textured(json!({ "pbrMetallicRoughness": pbr, "emissiveTexture": { "index": 1 } }))
        .texture(&flat_png(8, [200, 100, 50, 255]));
    let mut options = Options::default();
    (options.color_format, options.backend) = (Format::Bc1, Backend::D3d12);
    let output = convert_bytes(gltf.glb(), &options).unwrap();
    let material = output.material();
    assert_eq!(material.albedo_slot.texture, material.emissive_slot.texture);
    assert_eq!(material.metallic_slot, material.roughness_slot);
    let albedo = output.image_of(material.albedo_slot.texture);
    assert_eq!((albedo.format(), albedo.row_pitch()), (ImageFormat::BC1_SRGB, RowPitch::D3d12));
    assert_eq!(output.image_of(material.metallic_slot.texture).format(), ImageFormat::BC7);
    assert_eq!((output.pack().images().len(), output.pack().textures().len()), (2, 2));
}

#[test]
fn an_option_out_of_range_is_named_with_its_value() {
    let (mut format, mut size) = (Options::default(), Options::default());
    (format.color_format, size.max_size) = (Format::Bc5, Some(3));
    assert_refused(convert_bytes(Gltf::quad().glb(), &format), &["colour format", "not Bc5"]);
    assert_refused(convert_bytes(Gltf::quad().glb(), &size), &["maximum size", "not 3"]);
}

#[test]
fn samplers_are_kept() {
    let sampler = json!({ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 });
    let gltf = textured(json!({ "normalTexture": { "index": 0 } })).set("textures.0.sampler", 0);
    let texture = convert(&gltf.set("samplers.0", sampler)).pack().textures().next().unwrap();
    assert_eq!((texture.mag_filter, texture.min_filter), (Filter::Nearest, Filter::Linear));
    assert_eq!(
        (texture.address_u, texture.address_v),
        (AddressMode::ClampToEdge, AddressMode::MirroredRepeat)
    );
}

#[test]
fn surfaces_that_share_quantised_uvs_keep_their_own_mappings() {
    let mapped = |offset: f32, scale: f32| {
        let transform = json!({ "offset": [offset, 0], "scale": [scale, scale] });
        json!({ "emissiveTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } } })
    };
    let gltf =
        textured(mapped(0.0, 0.25)).attribute("TEXCOORD_0", &[[0_u16, 4], [4, 4], [4, 0], [0, 0]]);
    let twin = gltf.json["meshes"][0]["primitives"][0].clone();
    let gltf = gltf
        .set("materials.0.alphaMode", "BLEND")
        .set("materials.1", mapped(0.5, 0.125))
        .set("meshes.0.primitives.1", twin)
        .set("meshes.0.primitives.1.material", 1);
    let output = convert(&gltf);
    let shown =
        [output.surfaces_of(0), output.surfaces_of(1)].concat().into_iter().map(|surface| {
            let material = output.material_of(&surface);
            let ([u, v], [a, b, c]) =
                (surface.uv_sets().next().unwrap()[1].xy(), material.emissive_slot.transform);
            (material.transparency, [0, 1].map(|i| u * a[i] + v * b[i] + c[i]))
        });
    assert_eq!(
        shown.collect::<Vec<_>>(),
        [(Transparency::Opaque, [1.0, 0.5]), (Transparency::Alpha, [1.0, 1.0])]
    );
}

#[test]
fn an_image_is_told_by_content_and_a_bad_one_is_named() {
    let gltf =
        textured(json!({ "normalTexture": { "index": 0 } })).set("images.0.mimeType", "image/jpeg");
    assert_eq!(convert(&gltf).report.images[0].size, (8, 8));
    let gltf = gltf
        .texture(b"not an image")
        .set("images.1.name", "Moss")
        .set("materials.0.normalTexture.index", 1);
    assert_refused(try_convert(&gltf), &["images[1]: \"Moss\""]);
}

#[test]
fn bmp_gif_and_a_png_with_a_wrong_checksum_give_what_a_sound_png_gives() {
    for (file, alpha) in ODD_IMAGES {
        let [odd, sound] =
            [file, &flat_png(1, [200, 100, 50, alpha])].map(|it| convert(&blended(it)));
        assert_eq!(odd.bytes, sound.bytes);
        assert_eq!(odd.lost(LossKind::Mended).len(), usize::from(file.starts_with(b"\x89PNG")));
    }
}

#[test]
fn counts_over_lysas_capacities_are_reported() {
    let with_materials = |count: usize| {
        let primitives =
            (0..count).map(|index| json!({ "attributes": { "POSITION": 0 }, "material": index }));
        convert(
            &Gltf::quad()
                .set("materials", vec![json!({}); count])
                .set("meshes.0.primitives", Value::from_iter(primitives)),
        )
    };
    assert_eq!(with_materials(100).report.losses, []);
    assert_eq!(with_materials(101).lost(LossKind::Capacity), ["101 materials (room for 100)"]);
}

#[test]
fn more_than_13_samplers_are_reported() {
    let with_samplers = |count: usize| {
        let wraps = [10497, 33071, 33648];
        let gltf = (0..count).fold(textured(json!({})), |gltf, n| {
            let sampler = json!({ "wrapS": wraps[n % 3], "wrapT": wraps[n / 3 % 3], "minFilter": 9728 + n / 9 });
            gltf.set(&format!("samplers.{n}"), sampler)
                .set(&format!("textures.{n}"), json!({ "source": 0, "sampler": n }))
        });
        let materials = (0..count).map(|n| json!({ "emissiveTexture": { "index": n } }));
        convert(&quads(gltf, materials.collect()))
    };
    assert_eq!(with_samplers(13).report.losses, []);
    assert_eq!(with_samplers(14).lost(LossKind::Capacity), ["14 samplers (room for 13)"]);
}

pub fn tinted(count: u8) -> Gltf {
    let material = |tint| {
        let factor = [f32::from(tint) / f32::from(count), 1.0, 1.0, 1.0];
        json!({ "pbrMetallicRoughness": { "baseColorFactor": factor, "baseColorTexture": { "index": 0 } } })
    };
    quads(textured(json!({})).set("images.0.name", "Atlas"), (0..count).map(material).collect())
}

#[test]
fn a_note_says_when_tints_multiply_an_image() {
    assert_eq!(convert(&tinted(1)).report.notes, []);
    let cut_out = tinted(2)
        .set("materials.0.alphaMode", "MASK")
        .set("materials.0.pbrMetallicRoughness.baseColorFactor", [0.5, 1.0, 1.0, 1.0]);
    assert_eq!(convert(&cut_out).report.notes, [], "one tint, in two alpha modes");
    let report = convert(&tinted(40)).report;
    let [Note::Tints { image, copies, bytes, .. }] = &report.notes[..] else {
        panic!("{report:?}")
    };
    assert_eq!((image.as_str(), *copies, *bytes), ("Atlas", 40, report.bytes.images));
}

#[test]
fn glass_is_blended_as_far_as_light_passes_through_it() {
    let cases = [
        (1.0, 0.0, (Transparency::Alpha, 0.25)),
        (0.5, 0.0, (Transparency::Alpha, 0.625)),
        (1.0, 0.5, (Transparency::Alpha, 0.625)),
        (1.0, 1.0, (Transparency::Opaque, 1.0)),
        (0.0, 0.0, (Transparency::Opaque, 1.0)),
    ];
    for (transmission, metallic, expected) in cases {
        let output = convert(&Gltf::quad().material(json!({
            // An opaque material's own alpha means nothing.
            "pbrMetallicRoughness": { "metallicFactor": metallic, "baseColorFactor": [1, 1, 1, 0] },
            "extensions": { "KHR_materials_transmission": { "transmissionFactor": transmission } },
        })));
        assert_eq!((output.material().transparency, output.material().albedo[3]), expected);
    }
}

#[test]
fn a_single_vertex_colour_goes_into_the_material_and_is_no_loss() {
    let material = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1] } });
    let painted = |color: [f32; 4]| Gltf::quad().attribute("COLOR_0", &[color; 4]);
    let red = [0.8, 0.1, 0.1, 0.5];
    let cases = [
        (painted(red), [0.8, 0.1, 0.1, 1.0]),
        (painted(red).material(material.clone()), [0.4, 0.1, 0.1, 1.0]),
        (
            painted(red).material(material).set("materials.0.alphaMode", "BLEND"),
            [0.4, 0.1, 0.1, 0.5],
        ),
    ];
    for (gltf, expected) in cases {
        let output = convert(&gltf);
        assert_near(output.material().albedo, expected);
        assert_eq!(output.report.losses, []);
    }
    let white = convert(&painted([1.0, 1.0, 0.9999, 1.0]));
    assert!(white.bytes == convert(&Gltf::quad()).bytes && white.report.losses.is_empty());
}

#[test]
fn surfaces_that_share_a_material_keep_their_own_vertex_colours() {
    let gltf = quads(Gltf::quad(), vec![json!({ "name": "Paint" }); 2])
        .set("meshes.0.primitives.1.material", 0)
        .data("meshes.0.primitives.1.attributes.COLOR_0", &[[0.0_f32, 1.0, 0.0]; 4]);
    let output = convert(&gltf);
    let materials = output.surfaces_of(0).into_iter().map(|surface| output.material_of(&surface));
    assert_eq!(
        Vec::from_iter(materials.map(|material| (material.name, material.albedo))),
        [("Paint", [1.0; 4]), ("Paint~2", [0.0, 1.0, 0.0, 1.0])]
    );
}

#[test]
fn a_cancelled_conversion_says_so() {
    let no_side_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let conversion = Conversion::prepare(tinted(2).glb(), no_side_files, &Options::default());
    let (cancel, mut hooks) = (true.into(), Hooks::default());
    hooks.cancel = Some(&cancel);
    let outcome = conversion.unwrap().write(std::io::Cursor::new(Vec::new()), hooks);
    assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
}

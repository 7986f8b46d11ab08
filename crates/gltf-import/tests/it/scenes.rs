use std::f32::consts::FRAC_PI_2;

use lysa_gltf_import::{OmissionKind, Options, Property, Sampler, Scene, import};
use lysa_gltf_test_kit::{Gltf, assert_near, assert_refused, flat_png, json};

use crate::{omitted, read};

fn two_scenes() -> Gltf {
    Gltf::empty().set("nodes", json!([{ "name": "a" }, { "name": "b" }, { "name": "stray" }])).set(
        "scenes",
        json!([{ "name": "Day", "nodes": [0] }, { "nodes": [1] }, { "name": "Empty" }]),
    )
}

fn names(scene: &Scene) -> Vec<&str> {
    scene.nodes.iter().map(|node| node.name.as_str()).collect()
}

#[test]
fn the_default_scene_is_read_else_the_first_else_every_node() {
    let scene = read(&two_scenes().set("scene", 1));
    assert_eq!(names(&scene), ["b"]);
    assert_eq!(omitted(&scene, OmissionKind::OutsideScene), ["scene Day", "node stray"]);
    assert_eq!(names(&read(&two_scenes())), ["a"]);
    assert_eq!(names(&read(&two_scenes().set("scenes", json!([])))), ["a", "b", "stray"]);
}

#[test]
fn a_scene_is_picked_by_name_or_index() {
    let pick = |name: &str| {
        let mut options = Options::default();
        options.scene = Some(name.to_owned());
        import(two_scenes().set("scene", 2).glb(), |_| unreachable!(), &options)
    };
    assert_eq!(names(&pick("Day").unwrap()), ["a"]);
    assert_eq!(names(&pick("1").unwrap()), ["b"]);
    assert_refused(pick("Night"), &["Night", r#"["Day", "1", "Empty"]"#]);
}

#[test]
fn a_file_without_nodes_is_a_mesh_library() {
    assert_eq!(read(&Gltf::quad().set("nodes", json!([]))).meshes.len(), 1);
}

#[test]
fn channels_without_a_node_or_a_known_path_are_skipped_and_named() {
    let moving = |gltf: Gltf, path| gltf.channel((0, path), "LINEAR", &[0.0], &[[1.0_f32; 3]]);
    let gltf = moving(moving(moving(Gltf::quad(), "scale"), "translation"), "colour")
        .set("animations.0.name", "Mixed")
        .set("animations.0.channels.0.target", json!({ "path": "pointer" }));
    let scene = read(&gltf);
    let properties: Vec<_> =
        scene.clips[0].channels.iter().map(|channel| channel.property).collect();
    assert_eq!(properties, [Property::Translation]);
    assert_eq!(omitted(&scene, OmissionKind::Channel), ["Mixed"]);
}

#[test]
fn a_required_shading_extension_is_only_named() {
    let scene = read(
        &Gltf::quad()
            .material(json!({ "name": "Glass", "extensions": { "KHR_materials_coat": {} } }))
            .set("extensionsRequired", json!(["KHR_materials_coat", "KHR_materials_variants"])),
    );
    let ignored = omitted(&scene, OmissionKind::Extension);
    assert_eq!(ignored, ["KHR_materials_coat in Glass", "KHR_materials_variants"]);
}

/// The extension's own example, which it describes as showing the image's lower left quarter.
#[test]
fn a_texture_transform_turns_the_way_its_specification_says_on_every_slot() {
    let transform =
        json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1 });
    let slot = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let pbr = json!({ "baseColorTexture": slot, "metallicRoughnessTexture": slot });
    let gltf = Gltf::quad().texture(&flat_png(4, [0; 4])).material(json!({
        "pbrMetallicRoughness": pbr, "normalTexture": slot, "occlusionTexture": slot, "emissiveTexture": slot,
    }));
    let material = read(&gltf).materials.remove(0);
    let textures = [
        material.base_color_texture,
        material.metallic_roughness_texture,
        material.normal_texture,
        material.occlusion_texture,
        material.emissive_texture,
    ];
    for texture in textures.map(Option::unwrap) {
        let [u, v, origin] = texture.transform.columns();
        assert_near(u, [0.0, -0.5]);
        assert_near(v, [0.5, 0.0]);
        assert_eq!((origin, texture.uv_set), ([0.0, 1.0], 1));
    }
}

#[test]
fn a_texture_without_a_sampler_gets_the_default_one() {
    let gltf = Gltf::quad().texture(b"png").material(json!({ "normalTexture": { "index": 0 } }));
    let sampler = read(&gltf).materials[0].normal_texture.unwrap().sampler;
    assert!(sampler == Sampler::default() && sampler.mip_filter.is_some());
}

#[test]
fn a_fault_that_cannot_change_the_scene_is_overlooked() {
    let gltf = Gltf::quad()
        .texture(b"png")
        .material(json!({ "normalTexture": { "index": 0 } }))
        .set("textures.0.sampler", 0)
        .set("samplers.0", json!({ "magFilter": -1, "minFilter": -1, "wrapS": 0 }))
        .set("images.0.mimeType", 0)
        .set("skins.0", json!({ "joints": [0], "skeleton": -1 }))
        .set("asset", json!({ "version": "2.0", "minVersion": "2", "copyright": 2026 }));
    let scene = read(&gltf);
    assert_eq!(scene.materials[0].normal_texture.unwrap().sampler, Sampler::default());
    assert_eq!((scene.meshes[0].primitives.len(), scene.omissions.len()), (1, 0));
}

#[test]
fn a_texture_gives_its_fallback_or_its_extension_image_as_asked() {
    let gltf = Gltf::quad()
        .texture(b"png")
        .texture(b"webp")
        .set("textures.0.extensions.EXT_texture_webp.source", 1)
        .material(json!({ "emissiveTexture": { "index": 0 } }));
    let image = |gltf: &Gltf, prefer| {
        let mut options = Options::default();
        options.prefer_extension_images = prefer;
        let scene = import(gltf.glb(), |_| unreachable!(), &options).unwrap();
        scene.images.iter().flat_map(|image| image.data.read().unwrap()).collect::<Vec<u8>>()
    };
    assert_eq!(image(&gltf, false), b"png");
    assert_eq!(image(&gltf, true), b"webp");
    assert_eq!(image(&gltf.clone().set("textures.0.source", json!(null)), false), b"webp");
    let bare = read(&gltf.set("textures.0", json!({})));
    assert_eq!(omitted(&bare, OmissionKind::Texture), ["materials[0]"]);
}

#[test]
fn custom_attributes_of_vertices_and_instances_are_named() {
    let primitive = r#"{"attributes": {"POSITION": 0, "_HEAT": 0}}"#;
    let file = format!(
        r#"{{"asset": {{"version": "2.0"}},
        "nodes": [{{"mesh": 0, "extensions": {{"EXT_mesh_gpu_instancing":
            {{"attributes": {{"TRANSLATION": 0, "_COLOR_0": 0}}}}}}}}],
        "meshes": [{{"name": "Rock", "primitives": [{primitive}, {primitive}]}}],
        "accessors": [{{"componentType": 5126, "type": "VEC3", "count": 3}}]}}"#
    );
    let scene = crate::read_bytes(file.into_bytes()).unwrap();
    let named = ["Rock (attribute _HEAT)", "nodes[0] (attribute _COLOR_0)"];
    assert_eq!(omitted(&scene, OmissionKind::Extras), named);
}

#[test]
fn a_required_extension_passes_only_if_its_family_leaves_geometry_alone() {
    let requiring = |name| crate::read_bytes(Gltf::quad().set("extensionsRequired.0", name).glb());
    for name in ["KHR_materials_coat", "KHR_materials_future", "EXT_lights_ies", "KHR_xmp_json_ld"]
    {
        assert_eq!(omitted(&requiring(name).unwrap(), OmissionKind::Extension), [name]);
    }
    for name in ["ACME_materials_warp", "KHR_materials_displacement", "KHR_mesh_future"] {
        assert_refused(requiring(name), &["extensionsRequired", name]);
    }
}

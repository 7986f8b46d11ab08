//! A cooked model gives the entities, labels and poses that Bevy's own loader gives for its source.

use bevy::animation::AnimationTargetId;
use bevy::camera::primitives::Aabb;
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::gltf::{GltfLoaderSettings, GltfMaterialExtras, GltfMeshExtras, GltfSceneExtras};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_lysa::LysaPlugin;
use serde_json::{Value, json};

use crate::headless::Game;
use crate::project::{COURTYARD, LIT_COURTYARD, Project, TARGETS};

/// What is seen of one entity: what must be equal, and numbers that rounding may move a little.
#[derive(Debug, Default)]
struct Seen {
    exact: Vec<String>,
    numbers: Vec<f32>,
}

fn see(game: &Game, entity: Entity) -> Seen {
    let (world, mut seen) = (game.world(), Seen::default());
    let entity = world.entity(entity);
    let types = entity.archetype().iter_components();
    let mut types: Vec<_> =
        types.map(|id| world.components().get_info(id).unwrap().type_id()).collect();
    types.sort();
    let registry = world.resource::<AppTypeRegistry>().read();
    let name = |id| registry.get_type_info(id).map(|info| info.type_path().to_owned());
    seen.exact.extend(types.into_iter().flatten().filter_map(name));
    macro_rules! exactly {
        ($($component:ty),*) => {$(
            seen.exact.extend(entity.get::<$component>().map(|value| format!("{value:?}")));
        )*};
    }
    exactly!(
        Name,
        AnimationTargetId,
        Visibility,
        DirectionalLight,
        PointLight,
        SpotLight,
        Projection
    );
    macro_rules! as_json {
        ($($component:ty),*) => {$(
            let parsed = entity.get::<$component>().map(|extras| extras.value.parse::<Value>());
            seen.exact.extend(parsed.map(|json| json.unwrap().to_string()));
        )*};
    }
    as_json!(GltfExtras, GltfSceneExtras, GltfMeshExtras, GltfMaterialExtras);
    seen.exact.extend(entity.get::<Camera>().map(|camera| camera.is_active.to_string()));
    seen.numbers.extend(entity.get::<GlobalTransform>().unwrap().affine().to_cols_array());
    seen.numbers.extend(entity.get::<MorphWeights>().into_iter().flat_map(MorphWeights::weights));
    if let Some(bounds) = entity.get::<Aabb>() {
        seen.numbers
            .extend([bounds.min(), bounds.max()].iter().flat_map(|corner| corner.to_array()));
    }
    if let Some(skin) = entity.get::<SkinnedMesh>() {
        let poses: &SkinnedMeshInverseBindposes = game.asset(&skin.inverse_bindposes);
        seen.numbers.extend(poses.iter().flat_map(Mat4::to_cols_array));
        seen.exact
            .extend(skin.joints.iter().map(|&joint| world.get::<Name>(joint).unwrap().into()));
    }
    if let Some(mesh) = entity.get::<Mesh3d>() {
        let (label, mesh) = (mesh.0.path().unwrap().label(), game.asset(&mesh.0));
        let (corners, names) = (mesh.indices().unwrap().len(), mesh.morph_target_names());
        seen.exact.push(format!("{label:?} {corners} {names:?}"));
        for target in
            mesh.morph_targets().into_iter().flat_map(|all| all.chunks(mesh.count_vertices()))
        {
            let furthest = target.iter().map(|offsets| offsets.position).reduce(Vec3::max);
            seen.numbers.extend(furthest.unwrap().to_array());
        }
    }
    if let Some(handle) = entity.get::<MeshMaterial3d<StandardMaterial>>() {
        seen.exact.push(format!("{:?}", handle.0.path().unwrap().label()));
        for (name, field) in game.asset(handle).iter_fields() {
            seen.exact.push(match field.try_downcast_ref::<Option<Handle<Image>>>() {
                Some(image) => {
                    format!("{name}: {:?}", image.as_ref().map(|i| sampling(game.asset(i))))
                }
                None => format!("{name}: {field:?}"),
            });
        }
        seen.exact.push(format!("{:?}", game.asset(handle).cull_mode));
    }
    seen
}

fn sampling(image: &Image) -> impl std::fmt::Debug {
    let mut sampler = image.sampler.clone();
    let sampler = sampler.get_or_init_descriptor();
    (sampler.address_mode_u, sampler.address_mode_v, sampler.mag_filter, sampler.min_filter)
}

#[track_caller]
fn assert_alike(game: &Game, roots: [Entity; 2], context: &str) {
    let [theirs, ours] = roots.map(|root| game.descendants(root));
    assert_eq!(theirs.len(), ours.len(), "{context}");
    for (theirs, ours) in theirs.into_iter().zip(ours) {
        let name = game.world().get::<Name>(theirs);
        let (theirs, ours) = (see(game, theirs), see(game, ours));
        let mut pairs = theirs.exact.iter().zip(&ours.exact);
        assert_eq!(pairs.find(|(theirs, ours)| theirs != ours), None, "{context}: {name:?}");
        assert_eq!(
            (theirs.exact.len(), theirs.numbers.len()),
            (ours.exact.len(), ours.numbers.len())
        );
        let is_near = theirs.numbers.iter().zip(&ours.numbers).all(|(a, b)| (a - b).abs() < 0.01);
        assert!(is_near, "{context}: {name:?}: {:?} and {:?}", theirs.numbers, ours.numbers);
    }
}

/// `cooked/NAME` is cooked for `target`, and `source/NAME` is as it was.
fn game_with_both(project: &Project, target: &str) -> Game {
    let build = project.cook(target, &["--target", target]);
    Game::new(LysaPlugin::new().packs(build).mount(project.path("uncooked")))
}

fn compare(game: &mut Game, name: &str, settings: fn(&mut GltfLoaderSettings), context: &str) {
    let models = ["source", "cooked"].map(|folder| {
        let loading =
            game.server().load_builder().with_settings(settings).load(format!("{folder}/{name}"));
        game.outcome::<Gltf>(loading).unwrap()
    });
    let [theirs, ours] = models.each_ref().map(|model| labels_by_name(game.asset(model)));
    assert_eq!(theirs, ours, "{context}");
    let roots = models.each_ref().map(|model| game.spawn(game.asset(model).scenes[0].clone()));
    assert_alike(game, roots, context);
    for seconds in [0.3, 0.77, 1.4] {
        for (root, model) in roots.into_iter().zip(&models) {
            game.pose(root, &game.asset(model).animations.clone(), seconds);
        }
        assert_alike(game, roots, &format!("{context} at {seconds} s"));
    }
}

fn labels_by_name(model: &Gltf) -> Vec<String> {
    let mut all = Vec::new();
    macro_rules! add {
        ($($map:ident),*) => {$(
            let named = model.$map.iter();
            all.extend(named.map(|(name, handle)| format!("{name}: {:?}", handle.path().unwrap().label())));
        )*};
    }
    add!(named_scenes, named_meshes, named_materials, named_nodes, named_skins, named_animations);
    all.sort();
    all
}

fn courtyards() -> Project {
    let project = Project::new();
    project
        .copy(LIT_COURTYARD, "assets/cooked/yard.glb")
        .copy(LIT_COURTYARD, "uncooked/source/yard.glb");
    project
}

#[test]
fn the_courtyard_for_each_target() {
    let project = courtyards();
    for target in TARGETS {
        compare(&mut game_with_both(&project, target), "yard.glb", |_| {}, target);
    }
}

#[test]
fn the_settings_of_bevys_loader_apply() {
    let project = courtyards();
    let turned = |settings: &mut GltfLoaderSettings| {
        let coordinates = GltfConvertCoordinates { rotate_scene_entity: true, rotate_meshes: true };
        settings.convert_coordinates = Some(coordinates);
        settings.override_sampler = true;
    };
    compare(&mut game_with_both(&project, "desktop"), "yard.glb", turned, "turned");
    let bare = |settings: &mut GltfLoaderSettings| {
        (settings.load_cameras, settings.load_lights, settings.load_animations) =
            (false, false, false);
    };
    compare(&mut game_with_both(&project, "desktop"), "yard.glb", bare, "bare");
}

/// What the courtyard lacks: material extensions, more lights, extras, and cubic and lone keys.
#[test]
fn the_rest_of_the_whole_model() {
    let numbers: [&[f32]; 7] = [
        &[0., 0., 0., 1., 0., 0., 0., 1., 0.],
        &[0., 0., 1., 0., 0., 1., 0., 0., 1.],
        &[0., 0., 1., 0., 0., 1.],
        &[0., 2.],
        &[0., 0., 0., 1., 2., 3., 4., 0., 0., 0., -5., 0., 3., 2., 1., 0., 0., 0.],
        &[
            0., 0., 0., 0., 0., 0., 0., 1., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0.6, 0., 0.8, 0.,
            0., 0., 0.,
        ],
        &[0.2, 0.9],
    ];
    let mut buffer: Vec<u8> = numbers.concat().iter().flat_map(|n| n.to_le_bytes()).collect();
    buffer.extend([0, 1, 2, 0]);
    let accessor = |run: usize, count: usize, kind: &str| {
        let offset = 4 * numbers[..run].concat().len();
        json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind})
    };
    let bounded = |mut accessor: Value, max: &[f32]| {
        (accessor["min"], accessor["max"]) = (json!(vec![0.0; max.len()]), json!(max));
        accessor
    };
    let map = json!({"index": 0, "texCoord": 1});
    let channel = |sampler: usize, path: &str| json!({"sampler": sampler, "target": {"node": 0, "path": path}});
    let cubic =
        |output: usize| json!({"input": 3, "output": output, "interpolation": "CUBICSPLINE"});
    let gltf = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "point", "name": "Lamp", "color": [1, 0.5, 0.2], "intensity": 3, "extras": {"lit": true}},
            {"type": "spot", "range": 7, "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.5}},
        ]}},
        "cameras": [
            {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0.5, "zfar": 9}},
            {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.25}},
        ],
        "scenes": [{"nodes": [0], "extras": {"level": 3}}],
        "nodes": [
            {"mesh": 0, "children": [1, 2]},
            {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"camera": 1, "mesh": 1, "scale": [1, -2, 1], "extensions": {"KHR_lights_punctual": {"light": 1}}},
        ],
        "meshes": [
            {"extras": {"solid": 1}, "primitives": [{
                "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 2},
                "targets": [{"POSITION": 0}], "indices": 9, "material": 0,
            }]},
            {"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 9, "material": 1}]},
        ],
        "materials": [
            {"extras": {"sound": "glass"}, "emissiveFactor": [1, 0.5, 0], "extensions": {
                "KHR_materials_emissive_strength": {"emissiveStrength": 4},
                "KHR_materials_ior": {"ior": 1.25},
                "KHR_materials_transmission": {"transmissionFactor": 0.75, "transmissionTexture": map},
                "KHR_materials_volume": {"thicknessFactor": 0.5, "thicknessTexture": map,
                    "attenuationDistance": 2, "attenuationColor": [0.5, 1, 0.25]},
                "KHR_materials_specular": {"specularFactor": 0.5, "specularTexture": map,
                    "specularColorFactor": [1, 0.25, 0.5], "specularColorTexture": map},
                "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": map,
                    "clearcoatRoughnessFactor": 0.125, "clearcoatRoughnessTexture": map,
                    "clearcoatNormalTexture": map},
                "KHR_materials_anisotropy":
                    {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5, "anisotropyTexture": map},
            }},
            {"alphaMode": "MASK", "alphaCutoff": 0.25, "extensions": {"KHR_materials_unlit": {}}},
        ],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "images": [{"uri": "map.png"}],
        "animations": [{
            "samplers": [cubic(4), cubic(5), {"input": 3, "output": 6, "interpolation": "STEP"}, {"input": 7, "output": 8}],
            "channels": [channel(0, "translation"), channel(1, "rotation"), channel(2, "weights"), channel(3, "scale")],
        }],
        "accessors": [
            bounded(accessor(0, 3, "VEC3"), &[1., 1., 0.]), accessor(1, 3, "VEC3"), accessor(2, 3, "VEC2"),
            bounded(accessor(3, 2, "SCALAR"), &[2.]), accessor(4, 6, "VEC3"), accessor(5, 6, "VEC4"),
            accessor(6, 2, "SCALAR"), bounded(accessor(3, 1, "SCALAR"), &[0.]),
            {"bufferView": 0, "byteOffset": 116, "componentType": 5126, "count": 1, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": buffer.len() - 4, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": buffer.len()}],
        "buffers": [{"uri": "rest.bin", "byteLength": buffer.len()}],
    });
    let project = Project::new();
    for folder in ["assets/cooked", "uncooked/source"] {
        project.write(&format!("{folder}/rest.gltf"), gltf.to_string());
        project.write(&format!("{folder}/rest.bin"), &buffer);
        project.paint(&format!("{folder}/map.png"), [8, 8], [128, 128, 255, 255]);
    }
    for target in ["lysa", "desktop"] {
        compare(&mut game_with_both(&project, target), "rest.gltf", |_| {}, target);
    }
}

#[test]
fn a_clip_by_label_moves_a_scene_from_an_uncooked_file() {
    let project = courtyards();
    let mut game = game_with_both(&project, "desktop");
    let (scene, wave) =
        (game.load("source/yard.glb#Scene0"), game.load("cooked/yard.glb#Animation9"));
    let root = game.spawn(scene);
    let tip =
        |game: &Game| game.named(root, "os_2").get::<GlobalTransform>().unwrap().translation();
    let at_rest = tip(&game);
    game.pose(root, &[wave], 0.3);
    assert!(tip(&game).distance(at_rest) > 0.1);
}

#[test]
fn models_share_equal_images_for_as_long_as_one_uses_them() {
    let project = Project::new();
    project.copy(COURTYARD, "assets/day.glb").copy(LIT_COURTYARD, "assets/night.glb");
    let mut game =
        Game::new(LysaPlugin::new().packs(project.cook("build", &["--target", "desktop"])));
    let count = |game: &Game| game.world().resource::<Assets<Image>>().len();
    game.update();
    let before = count(&game);

    let loading =
        ["day", "night"].map(|name| game.server().load(format!("{name}.glb#Material0/std")));
    let [day, night] = loading.map(|handle| game.outcome::<StandardMaterial>(handle).unwrap());
    let image = game.asset(&day).base_color_texture.as_ref().unwrap().id();
    assert_eq!(game.asset(&night).base_color_texture.as_ref().unwrap().id(), image);

    drop(day);
    game.until(|game| count(game) == before + 3);
    let kept = game.world().resource::<Assets<Image>>().get(image).unwrap().clone();
    assert_eq!(kept.texture_descriptor.format, TextureFormat::Bc7RgbaUnormSrgb);
    let labelled = game.load::<Image>("night.glb#Texture0");
    assert_eq!(game.asset(&labelled).data, kept.data);

    drop((night, labelled));
    game.until(|game| count(game) == before);
}

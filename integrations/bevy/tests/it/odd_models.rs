//! Files that no glTF leads to, or that Bevy's own loader gets wrong.

use std::fs;
use std::io::Cursor;

use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::render_resource::{Face, TextureFormat};
use bevy_lysa::LysaPlugin;
use bevy_lysa::vfs::MemorySource;
use lysa_assets_format::model::{
    self, Clip, Curve, Influences, Joint, Keys, Node, Skin, Surface, Track,
};
use lysa_assets_format::write::{self, Writer};
use lysa_assets_format::{
    CullMode, IDENTITY, ImageFormat, Interpolation, Material, Slot, Texture, TrackKind,
};

use crate::headless::{Game, unstarted};
use crate::project::in_repository;

const TRIANGLE: &[[f32; 3]] = &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

type File = Writer<Cursor<Vec<u8>>>;

fn game_with(file: File) -> Game {
    let files = MemorySource::from_files([("odd.assets", file.finish().unwrap().into_inner())]);
    Game::new(LysaPlugin::new().source("", files.unwrap()))
}

fn version_2(model: &write::Model<'_>) -> Game {
    game_with(Writer::version_2(Cursor::new(Vec::new()), model).unwrap())
}

fn spawned(game: &mut Game) -> Entity {
    let scene = game.load("odd.assets#Scene0");
    game.spawn(scene)
}

fn surface_of<'a>(game: &'a Game, root: Entity, node: &str) -> EntityRef<'a> {
    game.world().entity(game.named(root, node).get::<Children>().unwrap()[0])
}

fn triangle() -> Surface<'static> {
    Surface { indices: [0, 1, 2].as_slice().into(), positions: TRIANGLE.into(), ..default() }
}

fn models_in(folder: &str) -> (Game, Vec<String>) {
    let folder = in_repository(folder);
    let names = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name());
    let names =
        names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".assets"));
    let mut app = unstarted(LysaPlugin::new().mount(folder), default());
    app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::all()));
    (Game::start(app), names.collect())
}

#[test]
fn every_golden_file_spawns() {
    let (mut game, names) = models_in("fixtures/contract/golden");
    assert!(names.len() > 15);
    for name in names {
        match game.try_load(&format!("{name}#Scene0")) {
            Ok(scene) => _ = game.spawn(scene),
            Err(error) if name == "unknown-format.assets" => assert!(error.contains("is unknown")),
            // Their pixels are noise, which is not always legal ASTC.
            Err(error) => assert!(name.starts_with("whole") && error.contains("ASTC"), "{error}"),
        }
    }
}

#[test]
fn every_invalid_file_is_refused_by_name_and_without_a_panic() {
    let (mut game, names) = models_in("fixtures/contract/invalid");
    assert!(names.len() > 40);
    for name in names {
        let error = game.try_load::<Gltf>(&name).expect_err(&name);
        assert!(error.contains(&name) && !error.contains("panicked"), "{error}");
    }
}

#[test]
fn what_lysa_sees_is_drawn_as_lysa_would() {
    let slot = |texture| Slot { texture: Some(texture), ..default() };
    let image = |side| write::Image { name: "", width: side, height: side, level_count: 1 };
    let mut mirrored = IDENTITY;
    (mirrored[0][0], mirrored[3][1]) = (-1.0, 5.0);
    let surface =
        write::Surface { material: Some(0), indices: &[0, 1, 2], positions: TRIANGLE, ..default() };
    let scene = write::Scene {
        images: vec![image(1), image(2)],
        textures: vec![Texture::new(0), Texture::new(1)],
        materials: vec![Material {
            cull_mode: CullMode::Front,
            albedo: [1.0, 0.0, 0.0, 1.0],
            albedo_slot: slot(1),
            metallic_slot: slot(0),
            roughness_slot: slot(1),
            ..default()
        }],
        meshes: vec![write::Mesh { name: "", surfaces: vec![surface] }],
        nodes: vec![write::Node {
            name: "Sign",
            mesh: Some(0),
            transform: mirrored,
            children: &[],
        }],
        clips: vec![write::Clip {
            name: "Slide",
            tracks: vec![write::Track {
                node: 0,
                kind: TrackKind::Translation,
                interpolation: Interpolation::Linear,
                times: &[0.0, 1.0],
                keys: &[[0.0; 4], [0.0, 2.0, 0.0, 0.0]],
            }],
        }],
        ..default()
    };
    let mut file = Writer::new(Cursor::new(Vec::new()), &scene).unwrap();
    file.write_image(ImageFormat::RGBA8, [[1, 2, 3, 4]]).unwrap();
    file.write_image(ImageFormat::RGBA8, [Vec::from_iter(10..26)]).unwrap();
    let mut game = game_with(file);
    let slide = game.load("odd.assets#Animation0");
    let root = spawned(&mut game);

    let sign = surface_of(&game, root, "Sign");
    let material = game.asset(sign.get::<MeshMaterial3d<StandardMaterial>>().unwrap());
    assert_eq!(
        (material.base_color.to_linear(), material.cull_mode),
        (LinearRgba::WHITE, Some(Face::Front))
    );
    let color = game.asset(material.base_color_texture.as_ref().unwrap());
    assert_eq!(color.data, Some(Vec::from_iter(10..26)));
    let both = game.asset(material.metallic_roughness_texture.as_ref().unwrap());
    assert_eq!(both.texture_descriptor.format, TextureFormat::Rgba8Unorm);
    assert_eq!(both.data, Some([11, 15, 19, 23].map(|green| [255, green, 3, 255]).concat()));
    let normals = game.asset(sign.get::<Mesh3d>().unwrap()).attribute(Mesh::ATTRIBUTE_NORMAL);
    assert_eq!(normals.unwrap().as_float3().unwrap(), [[0.0, 0.0, 1.0]; 3]);

    game.pose(root, &[slide], 0.5);
    assert_eq!(game.named(root, "Sign").get::<Transform>().unwrap().translation.y, 6.0);
}

#[test]
fn a_mesh_has_its_four_heaviest_joints_and_only_under_a_skin() {
    let joints = [[[0, 1, 2, 3]; 3], [[4, 5, 0, 0]; 3]];
    let weights = [[[0.25, 0.125, 0.0625, 0.125]; 3], [[0.375, 0.0625, 0.0, 0.0]; 3]];
    let sets = [0, 1]
        .map(|set| Influences { joints: joints[set][..].into(), weights: weights[set][..].into() });
    let surface = Surface { influences: sets.to_vec().into(), ..triangle() };
    let mut game = version_2(&write::Model {
        meshes: vec![model::Mesh { surfaces: vec![surface].into(), ..default() }].into(),
        skins: vec![Skin {
            name: "",
            joints: vec![Joint { node: 0, inverse_bind: IDENTITY }; 6].into(),
        }]
        .into(),
        nodes: vec![
            Node { name: "Statue", mesh: Some(0), visible: false, ..default() },
            Node { name: "Knight", mesh: Some(0), skin: Some(0), ..default() },
        ]
        .into(),
        ..default()
    });
    let root = spawned(&mut game);
    let [statue, knight] = ["Statue", "Knight"].map(|node| surface_of(&game, root, node));
    assert!(!statue.contains::<SkinnedMesh>() && knight.contains::<SkinnedMesh>());
    assert!(!statue.get::<InheritedVisibility>().unwrap().get());
    let [statue, knight] =
        [statue, knight].map(|entity| game.asset(entity.get::<Mesh3d>().unwrap()));
    assert!(
        !statue.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
            && knight.skinned_mesh_bounds().is_some()
    );
    let joints = VertexAttributeValues::Uint16x4(vec![[0, 1, 4, 3]; 3]);
    let weights =
        VertexAttributeValues::Float32x4(vec![[2.0, 1.0, 3.0, 1.0].map(|share| share / 7.0); 3]);
    assert_eq!(knight.attribute(Mesh::ATTRIBUTE_JOINT_INDEX), Some(&joints));
    assert_eq!(knight.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT), Some(&weights));
}

#[test]
fn siblings_of_one_name_move_apart_and_two_keys_at_one_time_jump() {
    let places = [0.0, 1.0, 5.0, 6.0].map(|x| [x, 0.0, 0.0]);
    let (times, keys) =
        ([0.0, 1.0, 1.0, 2.0].as_slice().into(), Keys::Translation(places[..].into()));
    let track = Track { node: 2, curve: Curve::Linear, relative: false, times, keys };
    let wheel = Node { name: "Wheel", ..default() };
    let cart = Node { name: "Cart", children: vec![1, 2].into(), ..default() };
    let mut game = version_2(&write::Model {
        nodes: vec![cart, wheel.clone(), wheel].into(),
        clips: vec![Clip { tracks: vec![track].into(), ..default() }].into(),
        ..default()
    });
    let clip = game.load("odd.assets#Animation0");
    let root = spawned(&mut game);
    game.pose(root, &[clip], 1.5);
    let wheels = game.named(root, "Cart").get::<Children>().unwrap().to_vec();
    let [still, moved] =
        [0, 1].map(|i| game.world().get::<Transform>(wheels[i]).unwrap().translation.x);
    assert!(still == 0.0 && (moved - 5.5).abs() < 1e-4, "{still} and {moved}");
}

#[test]
fn cubic_morph_weights_hold_on_their_keys_and_past_their_end() {
    let keys = Keys::Weights([9.0, 0.25, 1.0, -2.0, 0.75, 9.0].as_slice().into());
    let track = Track {
        node: 0,
        curve: Curve::Cubic,
        relative: false,
        times: [0.0, 1.0].as_slice().into(),
        keys,
    };
    let mesh =
        model::Mesh { weights: vec![0.0].into(), surfaces: vec![triangle()].into(), ..default() };
    let mut game = version_2(&write::Model {
        meshes: vec![mesh].into(),
        nodes: vec![Node { name: "Face", mesh: Some(0), ..default() }].into(),
        clips: vec![Clip { tracks: vec![track].into(), ..default() }].into(),
        ..default()
    });
    let clips = [game.load("odd.assets#Animation0")];
    let root = spawned(&mut game);
    for (seconds, weight) in [(0.0, 0.25), (0.5, 0.875), (1.0, 0.75), (2.0, 0.75)] {
        game.pose(root, &clips, seconds);
        assert_eq!(game.named(root, "Face").get::<MorphWeights>().unwrap().weights(), [weight]);
    }
}

#[test]
fn more_morph_targets_than_bevy_draws_are_refused() {
    let mesh = model::Mesh {
        weights: vec![0.0; 257].into(),
        surfaces: vec![triangle()].into(),
        ..default()
    };
    let mut game = version_2(&write::Model { meshes: vec![mesh].into(), ..default() });
    let error = game.try_load::<Gltf>("odd.assets").unwrap_err();
    assert!(error.contains("257 morph targets"), "{error}");
}

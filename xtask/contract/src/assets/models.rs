//! The whole models in the golden files. Every float is a short binary fraction.

use std::io::Cursor;

use anyhow::Result;
use lysa_assets_format::model::{
    AlphaMode, Camera, Clip, Curve, Element, Extension, Factor, Influences, Joint, Keys, Light,
    LightKind, Material, Mesh, MorphTarget, NamedSlot, Node, Projection, SceneInfo, Skin, Stream,
    Surface, Track, Trs,
};
use lysa_assets_format::write::{Image, Model, ModelImage, Scene, Writer};
use lysa_assets_format::{CullMode, IDENTITY, ImageFormat, Slot, Texture, TextureFormat};

use super::scenes::{self, MIRRORED, MOVED, write_images};

const SOOT: Image<'_> = Image { name: "soot", width: 8, height: 4, level_count: 2 };

/// `every_code` for Lysa, with a tail that replaces every table.
pub fn with_tail() -> Result<Vec<u8>> {
    let scene = scenes::every_code();
    let images = vec![ModelImage::Own(SOOT), ModelImage::Lysa { name: "oak planks", index: 0 }];
    let writer = Writer::with_model(Cursor::default(), &scene, &every_field(&scene, images))?;
    write_images(writer, &[SOOT, scene.images[0]], &[ImageFormat::BC4, ImageFormat::BC7_SRGB])
}

/// `small` for Lysa, with a tail that only adds the scene's name.
pub fn with_short_tail() -> Result<Vec<u8>> {
    let scene = scenes::small();
    let model = Model { scene: SceneInfo { name: "harbour", extras: "" }, ..Model::from(&scene) };
    let writer = Writer::with_model(Cursor::default(), &scene, &model)?;
    write_images(writer, &scene.images, &[ImageFormat::BC1_SRGB])
}

pub fn version_2() -> Result<Vec<u8>> {
    let scene = scenes::every_code();
    let images = [SOOT, scene.images[0]];
    let model = every_field(&scene, images.map(ModelImage::Own).into());
    let formats = [ImageFormat::BC6H, TextureFormat::ASTC_6X6_SRGB.into()];
    write_images(Writer::version_2(Cursor::default(), &model)?, &images, &formats)
}

pub fn empty_version_2() -> Result<Vec<u8>> {
    write_images(Writer::version_2(Cursor::default(), &Model::default())?, &[], &[])
}

fn stream<T: Element>(values: &[T]) -> Stream<'_, T> {
    values.into()
}

fn every_field<'a>(scene: &Scene<'a>, images: Vec<ModelImage<'a>>) -> Model<'a> {
    let light = |kind, range| Light {
        name: "lantern",
        extras: "1",
        color: [1.0, 0.5, 0.25],
        intensity: 8.0,
        range,
        kind,
    };
    let lights = vec![
        light(LightKind::Directional, None),
        light(LightKind::Point, Some(6.0)),
        light(LightKind::Spot { inner_angle: 0.125, outer_angle: 0.75 }, None),
    ];
    let projections = [
        Projection::Perspective { y_fov: 0.5, aspect: None, near: 0.25, far: Some(64.0) },
        Projection::Perspective { y_fov: 1.0, aspect: Some(1.5), near: 0.125, far: None },
        Projection::Orthographic { half_width: 4.0, half_height: 3.0, near: 0.0, far: 16.0 },
    ];
    let cameras =
        projections.map(|projection| Camera { name: "spyglass", extras: "2", projection });
    let joints =
        vec![Joint { node: 2, inverse_bind: MOVED }, Joint { node: 1, inverse_bind: IDENTITY }];
    Model {
        scene: SceneInfo { name: "harbour", extras: r#"{"tide":"high"}"# },
        images,
        textures: [&[Texture::new(1)], &scene.textures[1..]].concat().into(),
        materials: materials().into(),
        meshes: vec![mesh(scene)].into(),
        nodes: nodes().into(),
        skins: vec![Skin { name: "rigging", joints: joints.into() }].into(),
        lights: lights.into(),
        cameras: cameras.to_vec().into(),
        clips: vec![Clip { name: "hoist", extras: "[true]", tracks: tracks().into() }].into(),
    }
}

fn materials() -> Vec<Material<'static>> {
    let slot = |n: u8| Slot {
        texture: Some(usize::from(n % 3)),
        uv_set: u32::from(n % 2),
        transform: [[n.into(), 0.5], [-0.25, 1.0], [0.125, 2.0]],
    };
    let coat = Extension {
        name: "KHR_materials_clearcoat",
        factors: vec![Factor { name: "clearcoatFactor", values: vec![0.5].into() }].into(),
        slots: vec![NamedSlot { name: "clearcoatTexture", slot: slot(7) }].into(),
    };
    let busy = Material {
        name: "varnished oak",
        extras: r#"{"sound":"wood"}"#,
        cull_mode: CullMode::None,
        alpha_mode: AlphaMode::Mask { cutoff: 0.375 },
        unlit: false,
        base_color: [0.25, 0.5, 0.75, 0.625],
        base_color_slot: slot(1),
        metallic: 0.125,
        metallic_slot: slot(2),
        roughness: 0.875,
        roughness_slot: slot(3),
        emissive: [0.0625, 0.1875, 0.3125],
        emissive_strength: 3.0,
        emissive_slot: slot(4),
        normal_scale: 1.5,
        normal_slot: slot(5),
        occlusion_strength: 0.4375,
        occlusion_slot: slot(6),
        extensions: vec![coat, Extension { name: "KHR_materials_ior", ..Default::default() }]
            .into(),
    };
    let smoke = Material { alpha_mode: AlphaMode::Blend, unlit: true, ..Material::default() };
    vec![busy, smoke, Material::default()]
}

/// Its first surface shares the streams of one that is not the first of Lysa's mesh.
fn mesh<'a>(scene: &Scene<'a>) -> Mesh<'a> {
    let shared = &scene.meshes[1].surfaces[1];
    let bare = Surface {
        indices: shared.indices.into(),
        positions: shared.positions.into(),
        ..Surface::default()
    };
    let set = |joints, weights| Influences { joints: stream(joints), weights: stream(weights) };
    let billow = MorphTarget {
        positions: stream(&[[0.0, 0.0, 0.5]; 3]),
        normals: stream(&[[0.25, 0.0, 0.0]; 3]),
        tangents: stream(&[[0.0, -0.25, 0.0]; 3]),
    };
    let rich = Surface {
        material: Some(0),
        normals: stream(&[[0.0, 0.0, 1.0]; 3]),
        tangents: stream(&[[0.0, 1.0, 0.0, 1.0]; 3]),
        colors: stream(&[[1.0, 0.5, 0.25, 0.75]; 3]),
        uv_sets: vec![Stream::default(), stream(&[[0.5, 0.125]; 3])].into(),
        influences: vec![
            set(&[[0, 1, 0, 0]; 3], &[[0.5, 0.25, 0.0, 0.0]; 3]),
            set(&[[1, 0, 0, 0]; 3], &[[0.25, 0.0, 0.0, 0.0]; 3]),
        ]
        .into(),
        targets: vec![billow, MorphTarget::default()].into(),
        ..bare.clone()
    };
    Mesh {
        name: "sail",
        extras: "3",
        weights: vec![0.5, 0.0].into(),
        target_names: vec!["billow"].into(),
        surfaces: vec![bare, rich].into(),
    }
}

fn nodes() -> Vec<Node<'static>> {
    let ship = Node {
        name: "a ship/whose name is longer than sixty-three bytes, and ends like this: é",
        extras: r#"{"crew":12}"#,
        mesh: Some(0),
        skin: Some(0),
        weights: vec![0.25, 1.0].into(),
        children: vec![2].into(),
        ..Node::default()
    };
    let trs =
        Trs { translation: [10.0, 20.0, 30.0], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };
    vec![
        ship,
        Node { transform: MIRRORED, light: Some(2), camera: Some(1), ..Node::default() },
        Node {
            visible: false,
            transform: MOVED,
            trs: Some(trs),
            children: vec![1].into(),
            ..Node::default()
        },
    ]
}

fn tracks() -> Vec<Track<'static>> {
    let track = |node, curve, keys| Track {
        node,
        curve,
        relative: false,
        times: stream(&[0.5, 2.0]),
        keys,
    };
    const CURVE: [[f32; 3]; 6] =
        [[0.0; 3], [1.0, 2.0, 3.0], [0.5; 3], [-0.5; 3], [4.0; 3], [0.0; 3]];
    vec![
        track(2, Curve::Cubic, Keys::Translation(stream(&CURVE))),
        track(2, Curve::Linear, Keys::Rotation(stream(&[[0.0, 0.0, 0.0, 1.0], [0.5; 4]]))),
        Track {
            relative: true,
            ..track(1, Curve::Step, Keys::Scale(stream(&[[1.0; 3], [2.0; 3]])))
        },
        track(0, Curve::Linear, Keys::Weights(stream(&[0.0, 1.0, 0.75, 0.0]))),
    ]
}

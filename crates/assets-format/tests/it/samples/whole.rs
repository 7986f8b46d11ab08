//! A model with one of everything, and a view of it for Lysa.

use std::io::Cursor;

use lysa_assets_format::model::{
    AlphaMode, Camera, Clip, Curve, Extension, Factor, Influences, Joint, Keys, Light, LightKind,
    Material, Mesh, MorphTarget, NamedSlot, Node, Projection, SceneInfo, Skin, Stream, Surface,
    Track, Trs,
};
use lysa_assets_format::write::{self, ModelImage, Writer};
use lysa_assets_format::{
    CullMode, IDENTITY, ImageFormat, Interpolation, Slot, Texture, TrackKind,
};

use crate::blocks;

pub const FORMAT: ImageFormat = ImageFormat::BC7;
pub const WALL: write::Image<'_> =
    write::Image { name: "wall", width: 8, height: 8, level_count: 2 };
pub const SHADE: write::Image<'_> =
    write::Image { name: "shade", width: 12, height: 4, level_count: 3 };
const INDICES: &[u32] = &[0, 1, 2];
const POSITIONS: &[[f32; 3]] = &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const TANGENTS: &[[f32; 4]] = &[[1.0, 0.0, 0.0, 1.0]; 3];
const UVS: &[[f32; 2]] = &[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];

pub fn stream<T: lysa_assets_format::model::Element>(values: &[T]) -> Stream<'_, T> {
    values.into()
}

pub fn scene() -> write::Scene<'static> {
    let surface = write::Surface {
        material: Some(0),
        indices: INDICES,
        positions: POSITIONS,
        normals: &[[0.0, 0.0, 1.0]; 3],
        tangents: TANGENTS,
        uv_sets: vec![UVS],
    };
    let first = write::Surface { indices: &[2, 1, 0], ..surface.clone() };
    let track = write::Track {
        node: 0,
        kind: TrackKind::Translation,
        interpolation: Interpolation::Linear,
        times: &[0.0, 1.0],
        keys: &[[0.0; 4], [5.0, 0.0, 0.0, 0.0]],
    };
    write::Scene {
        images: vec![WALL],
        textures: vec![Texture::new(0)],
        materials: vec![lysa_assets_format::Material::default()],
        meshes: vec![write::Mesh { name: "sail", surfaces: vec![first, surface] }],
        nodes: vec![write::Node {
            name: "ship",
            mesh: Some(0),
            transform: IDENTITY,
            children: &[],
        }],
        clips: vec![write::Clip { name: "drift", tracks: vec![track] }],
        ..Default::default()
    }
}

fn material() -> Material<'static> {
    let slot = |texture, uv_set| Slot { texture: Some(texture), uv_set, ..Slot::default() };
    let sheen = Extension {
        name: "KHR_materials_sheen",
        factors: vec![Factor { name: "sheenColorFactor", values: vec![0.5, 0.25, 1.0].into() }]
            .into(),
        slots: vec![NamedSlot { name: "sheenColorTexture", slot: slot(0, 1) }].into(),
    };
    Material {
        name: "canvas",
        cull_mode: CullMode::None,
        alpha_mode: AlphaMode::Mask { cutoff: 0.25 },
        base_color: [0.5, 1.0, 1.0, 1.0],
        base_color_slot: slot(0, 0),
        occlusion_slot: slot(1, 1),
        extensions: vec![sheen, Extension { name: "KHR_materials_ior", ..Default::default() }]
            .into(),
        ..Material::default()
    }
}

fn mesh() -> Mesh<'static> {
    let influences = Influences {
        joints: stream(&[[0, 1, 0, 0]; 3]),
        weights: stream(&[[0.75, 0.25, 0.0, 0.0]; 3]),
    };
    let bulge = MorphTarget { positions: stream(&[[0.0, 0.0, 2.0]; 3]), ..Default::default() };
    let surface = Surface {
        material: Some(0),
        indices: INDICES.into(),
        positions: POSITIONS.into(),
        tangents: TANGENTS.into(),
        colors: stream(&[[1.0, 0.5, 0.0, 1.0]; 3]),
        uv_sets: vec![UVS.into(), stream(&[[0.5, 0.5]; 3])].into(),
        influences: vec![influences].into(),
        targets: vec![bulge, MorphTarget::default()].into(),
        ..Surface::default()
    };
    Mesh {
        name: "sail",
        extras: "[1]",
        weights: vec![0.5, 0.0].into(),
        target_names: vec!["bulge", "tear"].into(),
        surfaces: vec![surface].into(),
    }
}

pub fn model() -> write::Model<'static> {
    let trs = Trs { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };
    let nodes = vec![
        Node {
            name: "a ship whose name is far longer than the sixty-three bytes that Lysa keeps",
            extras: r#"{"health":3}"#,
            mesh: Some(0),
            skin: Some(0),
            weights: vec![0.25, 1.0].into(),
            children: vec![1].into(),
            ..Node::default()
        },
        Node { visible: false, trs: Some(trs), children: vec![2].into(), ..Node::default() },
        Node { light: Some(0), camera: Some(0), ..Node::default() },
    ];
    let joints = [1, 2].map(|node| Joint { node, inverse_bind: IDENTITY });
    let track = |node, curve, keys| Track {
        node,
        curve,
        relative: false,
        times: stream(&[0.0, 2.0]),
        keys,
    };
    let tracks = vec![
        track(1, Curve::Cubic, Keys::Translation(stream(&[[1.0, 2.0, 3.0]; 6]))),
        track(2, Curve::Step, Keys::Rotation(stream(&[[0.0, 0.0, 0.0, 1.0]; 2]))),
        track(0, Curve::Linear, Keys::Weights(stream(&[0.0, 1.0, 1.0, 0.0]))),
    ];
    let kind = LightKind::Spot { inner_angle: 0.25, outer_angle: 0.5 };
    let lamp =
        Light { name: "lamp", extras: "", color: [1.0; 3], intensity: 9.0, range: None, kind };
    let projection =
        Projection::Perspective { y_fov: 1.0, aspect: Some(2.0), near: 0.5, far: None };
    write::Model {
        scene: SceneInfo { name: "harbour", extras: "{}" },
        images: vec![ModelImage::Lysa { name: "wall", index: 0 }, ModelImage::Own(SHADE)],
        textures: vec![Texture::new(0), Texture::new(1)].into(),
        materials: vec![material()].into(),
        meshes: vec![mesh()].into(),
        nodes: nodes.into(),
        skins: vec![Skin { name: "rig", joints: joints.to_vec().into() }].into(),
        lights: vec![lamp].into(),
        cameras: vec![Camera { name: "eye", extras: "", projection }].into(),
        clips: vec![Clip { name: "billow", extras: "7", tracks: tracks.into() }].into(),
    }
}

pub fn finish(mut writer: Writer<Cursor<Vec<u8>>>, images: &[write::Image<'_>]) -> Vec<u8> {
    for image in images {
        writer.write_image(FORMAT, blocks(image, FORMAT)).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn with_tail() -> Vec<u8> {
    finish(Writer::with_model(Cursor::default(), &scene(), &model()).unwrap(), &[SHADE, WALL])
}

pub fn version_2() -> Vec<u8> {
    let model = model().with_images(vec![ModelImage::Own(WALL), ModelImage::Own(SHADE)]);
    finish(Writer::version_2(Cursor::default(), &model).unwrap(), &[WALL, SHADE])
}

/// A version 2 file of a model without images.
pub fn file_of(model: &write::Model<'_>) -> Vec<u8> {
    finish(Writer::version_2(Cursor::default(), model).unwrap(), &[])
}

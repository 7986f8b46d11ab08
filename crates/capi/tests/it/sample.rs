//! A flag on a pole of two joints, with one of everything.

use std::io::Cursor;

use lysa_assets_format::model::*;
use lysa_assets_format::write::{self, ModelImage, Writer};
use lysa_assets_format::{CullMode, Filter, IDENTITY, ImageFormat, Matrix, Slot, Texture};

pub const POSITIONS: &[[f32; 3]] = &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const CLOTH: write::Image<'_> =
    write::Image { name: "cloth", width: 4, height: 8, level_count: 2 };
/// BC1 blocks of one colour.
pub const RED: [u8; 8] = [0, 0xf8, 0, 0, 0, 0, 0, 0];
pub const BLUE: [u8; 8] = [0x1f, 0, 0, 0, 0, 0, 0, 0];

fn stream<T: Element>(values: &[T]) -> Stream<'_, T> {
    values.into()
}

pub fn raised(y: f32) -> Matrix {
    [IDENTITY[0], IDENTITY[1], IDENTITY[2], [0.0, y, 0.0, 1.0]]
}

fn mesh() -> Mesh<'static> {
    let influences = Influences {
        joints: stream(&[[0, 1, 0, 0]; 3]),
        weights: stream(&[[0.75, 0.25, 0.0, 0.0]; 3]),
    };
    let surface = Surface {
        material: Some(0),
        indices: stream(&[2, 1, 0]),
        positions: POSITIONS.into(),
        tangents: stream(&[[1.0, 0.0, 0.0, -1.0]; 3]),
        colors: stream(&[[1.0, 0.5, 0.0, 1.0]; 3]),
        uv_sets: vec![Stream::default(), stream(&[[0.5, 0.25]; 3])].into(),
        influences: vec![influences].into(),
        targets: vec![MorphTarget { normals: stream(&[[0.0, 0.0, 2.0]; 3]), ..Default::default() }]
            .into(),
        ..Surface::default()
    };
    Mesh {
        name: "flag",
        weights: vec![0.5, 0.0].into(),
        target_names: vec!["bulge"].into(),
        surfaces: vec![surface].into(),
        ..Mesh::default()
    }
}

fn material() -> Material<'static> {
    let slot = Slot { texture: Some(0), uv_set: 1, ..Slot::default() };
    let sheen = Extension {
        name: "KHR_materials_sheen",
        factors: vec![Factor { name: "sheenColorFactor", values: vec![0.5, 0.25, 1.0].into() }]
            .into(),
        slots: vec![NamedSlot { name: "sheenColorTexture", slot }].into(),
    };
    Material {
        name: "silk",
        cull_mode: CullMode::None,
        alpha_mode: AlphaMode::Mask { cutoff: 0.25 },
        roughness: 0.125,
        occlusion_slot: slot,
        extensions: vec![sheen].into(),
        ..Material::default()
    }
}

fn clips() -> Vec<Clip<'static>> {
    let clip = |name, node, curve, keys| {
        let track = Track { node, curve, relative: false, times: stream(&[0.0, 2.0]), keys };
        Clip { name, extras: "", tracks: vec![track].into() }
    };
    vec![
        clip("slide", 1, Curve::Linear, Keys::Translation(stream(&[[0.0; 3], [8.0, 0.0, 0.0]]))),
        clip("turn", 1, Curve::Step, Keys::Rotation(stream(&[[0.0, 0.0, 1.0, 0.0]; 2]))),
        clip("billow", 0, Curve::Linear, Keys::Weights(stream(&[0.0, 1.0, 1.0, 0.0]))),
    ]
}

pub fn flag() -> Vec<u8> {
    let nodes = vec![
        Node {
            name: "flag",
            extras: r#"{"team":2}"#,
            mesh: Some(0),
            skin: Some(0),
            ..Node::default()
        },
        Node { name: "foot", children: vec![2].into(), visible: false, ..Node::default() },
        Node {
            name: "tip",
            transform: raised(3.0),
            light: Some(0),
            camera: Some(0),
            ..Node::default()
        },
    ];
    let joints =
        [(1, IDENTITY), (2, raised(-3.0))].map(|(node, inverse_bind)| Joint { node, inverse_bind });
    let kind = LightKind::Spot { inner_angle: 0.25, outer_angle: 0.5 };
    let lamp =
        Light { name: "lamp", extras: "", color: [1.0; 3], intensity: 9.0, range: None, kind };
    let projection =
        Projection::Perspective { y_fov: 1.0, aspect: None, near: 0.5, far: Some(50.0) };
    let model = write::Model {
        scene: SceneInfo { name: "fort", extras: "{}" },
        images: vec![ModelImage::Own(CLOTH)],
        textures: vec![Texture { mag_filter: Filter::Nearest, ..Texture::new(0) }].into(),
        materials: vec![material()].into(),
        meshes: vec![mesh()].into(),
        nodes: nodes.into(),
        skins: vec![Skin { name: "pole", joints: joints.to_vec().into() }].into(),
        lights: vec![lamp].into(),
        cameras: vec![Camera { name: "eye", extras: "", projection }].into(),
        clips: clips().into(),
    };
    with_cloth(Writer::version_2(Cursor::default(), &model).unwrap())
}

pub fn with_cloth(mut writer: Writer<Cursor<Vec<u8>>>) -> Vec<u8> {
    writer.write_image(ImageFormat::BC1_SRGB, [&[RED, BLUE].concat()[..], &BLUE]).unwrap();
    writer.finish().unwrap().into_inner()
}

//! The row of tiles again, with what only the whole model has.

use std::io::Cursor;

use image::RgbImage;
use lysa_assets_format::model::{
    AlphaMode, Camera, Clip, Curve, Extension, Factor, Influences, Joint, Keys, Light, LightKind,
    Material, Mesh, MorphTarget, Node, Projection, Skin, Surface, Track,
};
use lysa_assets_format::write::{self, ModelImage};
use lysa_assets_format::{CullMode, Filter, IDENTITY, ImageFormat, Matrix, Slot, Texture};

use crate::shading::{VIEW, halves, is_red};
use crate::{Folder, HAS_GPU};

const RED: [f32; 4] = [0.6, 0.0, 0.0, 1.0];
const SQUARE: &[[f32; 3]] =
    &[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]];
const INDICES: &[u32] = &[0, 1, 2, 0, 2, 3];

fn at(x: f32, z: f32) -> Matrix {
    [IDENTITY[0], IDENTITY[1], IDENTITY[2], [x, 0.0, z, 1.0]]
}

fn materials() -> Vec<Material<'static>> {
    let matte = Material { base_color: RED, metallic: 0.0, ..Material::default() };
    let clear = Factor { name: "transmissionFactor", values: vec![1.0].into() };
    let glass = Extension {
        name: "KHR_materials_transmission",
        factors: vec![clear].into(),
        ..Default::default()
    };
    let black_then_white = Slot { texture: Some(0), uv_set: 1, ..Slot::default() };
    vec![
        matte.clone(),
        Material { base_color: [1.0; 4], ..matte.clone() },
        Material { base_color: [0.0, 0.25, 1.0, 1.0], unlit: true, ..matte.clone() },
        Material { occlusion_slot: black_then_white, ..matte.clone() },
        Material { alpha_mode: AlphaMode::Mask { cutoff: 0.5 }, ..matte.clone() },
        Material { extensions: vec![glass].into(), ..matte },
    ]
}

fn meshes() -> Vec<Mesh<'static>> {
    let square = |material| Surface {
        material: Some(material),
        indices: INDICES.into(),
        positions: SQUARE.into(),
        ..Surface::default()
    };
    const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    const FADING: [[f32; 4]; 4] = [[1.0; 4], [1.0, 1.0, 1.0, 0.0], [1.0, 1.0, 1.0, 0.0], [1.0; 4]];
    const NARROWING: [[f32; 3]; 4] = [[0.0; 3], [-0.5, 0.0, 0.0], [-0.5, 0.0, 0.0], [0.0; 3]];
    let half = |joints: &'static [[u16; 4]]| Influences {
        joints: joints.into(),
        weights: [[0.0, 0.0, 0.0, 0.5]; 4].as_slice().into(),
    };
    let narrow = MorphTarget { positions: NARROWING.as_slice().into(), ..Default::default() };
    let surfaces = [
        square(0),
        Surface { colors: [RED; 4].as_slice().into(), ..square(1) },
        square(2),
        Surface { uv_sets: vec![Default::default(), UVS.as_slice().into()].into(), ..square(3) },
        Surface { colors: FADING.as_slice().into(), ..square(4) },
        square(5),
        Surface { targets: vec![MorphTarget::default(), narrow].into(), ..square(0) },
        Surface {
            influences: vec![half(&[[0; 4]; 4]), half(&[[0, 0, 0, 1]; 4])].into(),
            ..square(0)
        },
    ];
    // The first surface makes the other's vertices start past 0.
    let unseen = Surface { positions: SQUARE[..1].into(), ..Surface::default() };
    let mesh = |surface| Mesh {
        weights: vec![0.0; 2].into(),
        surfaces: vec![unseen.clone(), surface].into(),
        ..Mesh::default()
    };
    surfaces.map(mesh).into()
}

/// Tiles 0 to 6 show their own meshes, 7 is skinned, 9 is hidden and 11 is plain.
fn file() -> Vec<u8> {
    let tile = |place: usize, mesh| Node {
        mesh: Some(mesh),
        transform: at(place as f32, 0.0),
        ..Node::default()
    };
    let mut nodes: Vec<_> = (0..7).map(|mesh| tile(mesh, mesh)).collect();
    nodes.extend([
        Node { skin: Some(0), ..tile(10, 7) },
        Node { transform: at(7.0, 0.0), ..Node::default() },
        Node { transform: at(7.0, 0.0), ..Node::default() },
        Node { visible: false, children: vec![11].into(), ..Node::default() },
        tile(9, 0),
        tile(11, 0),
        Node { name: "Eye", camera: Some(0), transform: at(2.0, 5.0), ..Node::default() },
        Node { light: Some(0), transform: at(0.0, 2.0), ..Node::default() },
    ]);
    let track = |node, keys| Track {
        node,
        curve: Curve::Linear,
        relative: false,
        times: [0.0, 1.0].as_slice().into(),
        keys,
    };
    let tracks = vec![
        track(6, Keys::Weights([0.0, 0.0, 0.0, 1.0].as_slice().into())),
        track(9, Keys::Translation([[7.0, 0.0, 0.0], [9.0, 0.0, 0.0]].as_slice().into())),
    ];
    let joints = [8, 9].map(|node| Joint { node, inverse_bind: IDENTITY });
    let projection =
        Projection::Orthographic { half_width: 0.4, half_height: 0.4, near: 0.1, far: 9.0 };
    let kind = LightKind::Spot { inner_angle: 0.3, outer_angle: 0.35 };
    let model = write::Model {
        images: vec![ModelImage::Own(write::Image {
            name: "",
            width: 2,
            height: 1,
            level_count: 1,
        })],
        textures: vec![Texture { mag_filter: Filter::Nearest, ..Texture::new(0) }].into(),
        materials: materials().into(),
        meshes: meshes().into(),
        nodes: nodes.into(),
        skins: vec![Skin { name: "", joints: joints.to_vec().into() }].into(),
        cameras: vec![Camera { name: "", extras: "", projection }].into(),
        lights: vec![Light {
            name: "",
            extras: "",
            color: [1.0; 3],
            intensity: 900.0,
            range: None,
            kind,
        }]
        .into(),
        clips: vec![Clip { name: "Move", extras: "", tracks: tracks.into() }].into(),
        ..Default::default()
    };

    // Lysa sees two mirrored tiles, of which only the first makes up for its winding.
    let lysa_mesh = |material| {
        let square = write::Surface {
            material: Some(material),
            indices: INDICES,
            positions: SQUARE,
            ..Default::default()
        };
        write::Mesh { name: "", surfaces: vec![square] }
    };
    let mirrored = |place, mesh| {
        let mut transform = at(place, 0.0);
        transform[0][0] = -1.0;
        write::Node { name: "", mesh: Some(mesh), transform, children: &[] }
    };
    let culling = |cull_mode| lysa_assets_format::Material {
        albedo: RED,
        metallic: 0.0,
        cull_mode,
        ..Default::default()
    };
    let scene = write::Scene {
        materials: vec![culling(CullMode::Front), culling(CullMode::Back)],
        meshes: vec![lysa_mesh(0), lysa_mesh(1)],
        nodes: vec![mirrored(0.0, 0), mirrored(11.0, 1)],
        ..Default::default()
    };
    let mut writer = write::Writer::with_model(Cursor::new(Vec::new()), &scene, &model).unwrap();
    writer.write_image(ImageFormat::RGBA8, [[0, 0, 0, 255, 255, 255, 255, 255]]).unwrap();
    writer.finish().unwrap().into_inner()
}

fn render(arguments: &str) -> Option<RgbImage> {
    HAS_GPU.then(|| Folder::with(&file()).render(&format!("scene.assets {arguments}")))
}

fn red_halves<const N: usize>(picture: &RgbImage, tiles: [usize; N]) -> [[bool; 2]; N] {
    tiles.map(|tile| halves(picture, tile).map(is_red))
}

#[test]
fn each_rule_of_the_whole_model_shows() {
    let Some(picture) = render(VIEW) else { return };
    let (tile, sky) = (|tile| halves(&picture, tile), picture.get_pixel(0, 0).0);
    assert!(tile(1)[0][0].abs_diff(tile(0)[0][0]) <= 3 && is_red(tile(1)[0]), "vertex colours");
    assert_eq!(tile(2), [[0, 137, 255]; 2], "unlit");
    assert!(tile(3)[0][0] + 15 < tile(3)[1][0], "occlusion, on the second UV set");
    assert!(is_red(tile(4)[0]) && tile(4)[1] == sky, "a mask takes the vertices' alpha");
    assert!((sky[2] - 40..sky[2] - 5).contains(&tile(5)[0][2]), "glass: {:?}", tile(5));
    assert_eq!(tile(9), [sky; 2], "the child of a hidden node");
}

#[test]
fn a_clip_morphs_and_skins() {
    let Some(rest) = render(VIEW) else { return };
    assert_eq!(red_halves(&rest, [6, 7, 8]), [[true; 2], [true; 2], [false; 2]]);
    let moved = render(&format!("{VIEW} --clip Move --time 1")).unwrap();
    assert_eq!(red_halves(&moved, [6, 7, 8]), [[true, false], [false; 2], [true; 2]]);
}

#[test]
fn lysas_view_is_culled_as_lysa_does_it() {
    let Some(picture) = render(&format!("{VIEW} --lysa")) else { return };
    assert_eq!(red_halves(&picture, [0, 1, 11]), [[true; 2], [false; 2], [false; 2]]);
}

#[test]
fn the_files_camera_and_lights_are_used_on_request() {
    let Some(picture) = render("--camera Eye --size 8x8") else { return };
    assert!(
        picture.pixels().all(|pixel| pixel.0 == [0, 137, 255]),
        "only the unlit tile is in view"
    );
    let lit = render(&format!("{VIEW} --lights")).unwrap();
    assert_eq!(red_halves(&lit, [0, 1, 11]), [[true; 2], [false; 2], [false; 2]]);
}

#[test]
fn a_clip_without_a_time_is_animated_and_replaces_its_earlier_output() {
    if !*HAS_GPU {
        return;
    }
    let folder = Folder::with(&file());
    for output in ["out.gif", "out.gif", "out.png", "out.png"] {
        let ran = folder.run(&format!("scene.assets {VIEW} --clip 0 --fps 3 -o {output}"));
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif = options.read_info(Cursor::new(folder.read("out.gif"))).unwrap();
    let gif: Vec<_> = gif.into_iter().map(Result::unwrap).collect();
    assert!(gif.iter().map(|frame| frame.delay).eq([33, 33, 34]));

    let png = image::codecs::png::PngDecoder::new(Cursor::new(folder.read("out.png"))).unwrap();
    let frames =
        image::AnimationDecoder::into_frames(png.apng().unwrap()).zip(gif).map(|(frame, gif)| {
            let rgba = frame.unwrap().into_buffer();
            let errors = rgba.iter().zip(&*gif.buffer).map(|(a, &b)| usize::from(a.abs_diff(b)));
            assert!(errors.sum::<usize>() < 2 * rgba.len(), "the GIF shows another picture");
            let picture = image::DynamicImage::from(rgba).into_rgb8();
            red_halves(&picture, [7, 8]).concat()
        });
    let slide =
        [[true, true, false, false], [false, true, true, false], [false, true, true, false]];
    assert_eq!(frames.collect::<Vec<_>>(), slide);
}

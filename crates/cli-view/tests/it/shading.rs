//! A row of square tiles, each showing one rule, seen head on.

use std::io::Cursor;

use image::RgbImage;
use lysa_assets_format::{
    Filter, IDENTITY, ImageFormat, Interpolation, Material, Slot, Texture, TrackKind, Transparency,
    write,
};

use crate::{Folder, HAS_GPU};

const TILES: usize = 12;
pub const VIEW: &str = "--size 480x48 --yaw 0 --pitch 0";
const RED: [f32; 4] = [0.6, 0.0, 0.0, 1.0];

/// Images of two texels, left and right.
const CLEAR_THEN_BLUE: [u8; 8] = [255, 255, 255, 0, 0, 0, 200, 255];
const FACING_LEFT_THEN_RIGHT: [u8; 8] = [38, 128, 218, 255, 218, 128, 218, 255];

fn materials() -> Vec<Material<'static>> {
    let matte = Material { albedo: RED, metallic: 0.0, ..Material::default() };
    let alpha = Material { transparency: Transparency::Alpha, ..matte };
    let slot = |texture| Slot { texture: Some(texture), ..Slot::default() };
    let flipped = Slot { transform: [[-1.0, 0.0], [0.0, 1.0], [1.0, 0.0]], ..slot(0) };
    let glow =
        Material { albedo: [0.0; 4], emissive: [0.0, 0.1, 0.0], emissive_strength: 5.0, ..matte };
    vec![
        matte,
        Material { albedo_slot: slot(0), alpha_scissor: 0.5, ..alpha },
        Material { albedo_slot: flipped, ..matte },
        Material { albedo: [0.0, 0.0, 0.0, 0.5], ..alpha },
        Material { emissive_slot: slot(0), ..glow },
        glow,
        Material { normal_slot: slot(1), ..matte },
    ]
}

pub fn tiles() -> Vec<u8> {
    let square = |material| write::Surface {
        material: Some(material),
        indices: &[0, 1, 2, 0, 2, 3],
        positions: &[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]],
        normals: &[[0.0, 0.0, 1.0]; 4],
        tangents: &[[1.0, 0.0, 0.0, 1.0]; 4],
        uv_sets: vec![&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]],
    };
    let bare = write::Surface { normals: &[], tangents: &[], uv_sets: Vec::new(), ..square(0) };
    let mut meshes: Vec<_> =
        (0..7).map(square).chain([bare]).map(|surface| vec![surface]).collect();
    meshes.extend([Vec::new(), vec![write::Surface::default()]]);

    let tile = |place: usize, mesh, [x, z]: [f32; 2]| {
        let transform =
            [[x, 0.0, 0.0, 0.0], IDENTITY[1], [0.0, 0.0, z, 0.0], [place as f32, 0.0, 0.0, 1.0]];
        write::Node { name: "", mesh: Some(mesh), transform, children: &[] }
    };
    let (plain, mirrored, turned) = ([1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]);
    let mut nodes: Vec<_> = (0..8).map(|mesh| tile(mesh, mesh, plain)).collect();
    nodes.extend([
        tile(8, 0, mirrored),
        tile(9, 6, mirrored),
        tile(10, 0, turned),
        tile(11, 0, plain),
    ]);
    nodes.extend([tile(0, 8, plain), tile(0, 9, plain)]);

    let track = write::Track {
        node: 11,
        kind: TrackKind::Translation,
        interpolation: Interpolation::Linear,
        times: &[0.0, 2.0],
        keys: &[[0.0; 4], [-2.0, 0.0, 0.0, 0.0]],
    };
    let scene = write::Scene {
        images: vec![write::Image { name: "", width: 2, height: 1, level_count: 1 }; 2],
        textures: [0, 1]
            .map(|image| Texture { mag_filter: Filter::Nearest, ..Texture::new(image) })
            .into(),
        materials: materials(),
        meshes: meshes.into_iter().map(|surfaces| write::Mesh { name: "", surfaces }).collect(),
        nodes,
        clips: vec![write::Clip { name: "Slide", tracks: vec![track] }],
        ..Default::default()
    };
    let mut writer = write::Writer::new(Cursor::new(Vec::new()), &scene).unwrap();
    writer.write_image(ImageFormat::RGBA8_SRGB, [CLEAR_THEN_BLUE]).unwrap();
    writer.write_image(ImageFormat::RGBA8, [FACING_LEFT_THEN_RIGHT]).unwrap();
    writer.finish().unwrap().into_inner()
}

/// The colours of a tile's left and right halves.
pub fn halves(picture: &RgbImage, tile: usize) -> [[u8; 3]; 2] {
    [0.25, 0.75].map(|across| {
        let share = 0.5 + 0.92 * ((tile as f32 + across) / TILES as f32 - 0.5);
        picture.get_pixel((share * picture.width() as f32) as u32, picture.height() / 2).0
    })
}

pub fn is_red([r, g, b]: [u8; 3]) -> bool {
    r > 120 && g.max(b) < r / 2
}

#[test]
fn each_material_rule_shows() {
    if !*HAS_GPU {
        return;
    }
    let picture = Folder::with(&tiles()).render(&format!("scene.assets {VIEW}"));
    let sky = picture.get_pixel(0, 0).0;
    let tile = |tile| halves(&picture, tile);

    assert!(is_red(tile(0)[0]));
    assert!(
        tile(1)[0] == sky && tile(1)[1][2] > 2 * tile(1)[1][0].min(127),
        "a cut-out: {:?}",
        tile(1)
    );
    assert!(tile(2)[1].iter().all(|&channel| channel > 200), "flipped UVs, no factor, no alpha");
    assert!((0..3).all(|c| (sky[c] / 2..sky[c] - 30).contains(&tile(3)[0][c])), "blending");
    assert!(tile(4)[0][1] > 180 && tile(4)[1][1] < 70, "an emissive texture with its strength");
    assert!((90..120).contains(&tile(5)[0][1]), "an emissive factor without its strength");
    assert!(tile(7)[0][0].abs_diff(tile(8)[0][0]) <= 2, "no normals, and a mirror, shade alike");
    assert!(is_red(tile(8)[0]), "a mirrored front");
    for normal_mapped in [tile(6), tile(9)] {
        assert!(normal_mapped[0][0] > normal_mapped[1][0] + 20, "the key light is on the left");
    }
    assert_eq!(tile(10), [sky; 2], "a culled back");
}

#[test]
fn a_clip_is_shown_at_its_time_from_inside_a_pack() {
    if !*HAS_GPU {
        return;
    }
    let folder = Folder::with(&[]);
    let pack = lysa_rpack::to_vec(&[("res/tiles.assets", tiles())], lysa_rpack::Layout::Checked);
    folder.write("game.rpack", &pack.unwrap());
    let picture = folder.render(&format!(
        "app://res/tiles.assets --from game.rpack --clip Slide --time 0.5 {VIEW}"
    ));
    let covered = [10, 11].map(|tile| halves(&picture, tile).map(is_red));
    assert_eq!(covered, [[false, true], [true, false]]);
}

#[test]
fn an_empty_scene_is_only_sky_and_says_so() {
    if !*HAS_GPU {
        return;
    }
    let writer = write::Writer::new(Cursor::new(Vec::new()), &write::Scene::default()).unwrap();
    let folder = Folder::with(writer.finish().unwrap().get_ref());
    let stderr = folder.run("scene.assets --size 3x2 -o out.png").stderr;
    assert!(String::from_utf8_lossy(&stderr).contains("scene.assets: no node shows a mesh"));
    let picture = folder.render("scene.assets --size 3x2");
    assert_eq!(picture, RgbImage::from_pixel(3, 2, *picture.get_pixel(0, 0)));
}

//! Two dumps of the engine's own compiled structs.

pub mod whole;

use std::io::Cursor;

use lysa_assets_format::*;

pub const NARROW: &[u8] = include_bytes!("layout-node160.assets");
pub const WIDE: &[u8] = include_bytes!("layout-node192.assets");

const PARENT: Matrix = [IDENTITY[0], IDENTITY[1], IDENTITY[2], [10.0, 20.0, 30.0, 1.0]];
const CHILD: Matrix =
    [[2.0, 0.0, 0.0, 0.0], [0.0, 3.0, 0.0, 0.0], [0.0, 0.0, 4.0, 0.0], [1.0, 2.0, 3.0, 1.0]];
const POSITIONS: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const UVS: [[f32; 2]; 3] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];
const TEXTURE: Texture = Texture {
    image: Some(0),
    min_filter: Filter::Linear,
    mag_filter: Filter::Nearest,
    address_u: AddressMode::ClampToEdge,
    address_v: AddressMode::MirroredRepeat,
};

fn material() -> Material<'static> {
    let transform = [[2.0, 0.0], [0.0, 3.0], [0.25, 0.5]];
    Material {
        name: "mat",
        transparency: Transparency::Alpha,
        alpha_scissor: 0.5,
        albedo: [0.25, 0.5, 0.75, 1.0],
        albedo_slot: Slot { texture: Some(0), uv_set: 0, transform },
        metallic: 0.125,
        roughness: 0.875,
        emissive: [0.5, 0.25, 0.125],
        emissive_strength: 2.0,
        normal_scale: 1.5,
        ..Material::default()
    }
}

/// What both samples hold.
pub fn scene() -> write::Scene<'static> {
    let surface = write::Surface {
        material: Some(0),
        indices: &[0, 1, 2],
        positions: &POSITIONS,
        normals: &[[0.0, 0.0, 1.0]; 3],
        tangents: &[[1.0, 0.0, 0.0, 1.0]; 3],
        uv_sets: vec![&UVS],
    };
    let track = write::Track {
        node: 1,
        kind: TrackKind::Translation,
        interpolation: Interpolation::Linear,
        times: &[0.0, 1.0],
        keys: &[[0.0; 4], [5.0, 0.0, 0.0, 0.0]],
    };
    write::Scene {
        images: vec![write::Image { name: "img", width: 8, height: 8, level_count: 2 }],
        textures: vec![TEXTURE],
        materials: vec![material()],
        meshes: vec![write::Mesh { name: "tri", surfaces: vec![surface] }],
        nodes: vec![
            write::Node { name: "parent", mesh: None, transform: PARENT, children: &[1] },
            write::Node { name: "child", mesh: Some(0), transform: CHILD, children: &[] },
        ],
        clips: vec![write::Clip { name: "move", tracks: vec![track] }],
        row_pitch: RowPitch::Vulkan,
    }
}

#[test]
fn both_read_with_their_known_values() {
    for (file, node_size, headers_size) in [(NARROW, 160, 1216), (WIDE, 192, 1280)] {
        let pack = AssetsPack::parse(file).unwrap();
        assert_eq!((pack.node_size(), pack.header().headers_size.get()), (node_size, headers_size));
        let index = pack.index().unwrap();

        let [image] = index.images() else { panic!("one image") };
        assert_eq!(format!("{image:?}"), r#"Image("img", BC7 sRGB, 8x8, 2 levels)"#);
        let levels: Vec<_> =
            image.levels().map(|l| (l.offset(), l.layout().pitch, l.rows().len())).collect();
        assert_eq!(levels, [(0, 256, 2), (512, 256, 1)]);
        assert_eq!(index.textures(), [TEXTURE]);
        assert_eq!(index.materials(), [material()]);

        let surface = index.meshes()[0].surfaces().next().unwrap();
        assert_eq!(surface.indices(), [0, 1, 2]);
        assert!(surface.positions().iter().map(raw::Vector::xyz).eq(POSITIONS));
        assert!(surface.uv_sets().flatten().map(raw::Vector::xy).eq(UVS));
        assert_eq!(surface.normals()[2].xyz(), [0.0, 0.0, 1.0]);
        assert_eq!(surface.tangents()[2].xyzw(), [1.0, 0.0, 0.0, 1.0]);

        let graph = index.graph();
        let nodes: Vec<_> = graph.nodes().iter().map(|n| (n.mesh, n.transform)).collect();
        assert_eq!(nodes, [(None, PARENT), (Some(0), CHILD)]);
        assert_eq!(graph.find("parent/child"), Some(1));
        let world = graph.pose().play(graph.animation("move").unwrap(), 0.5).world_matrices();
        assert_eq!(world[1], [CHILD[0], CHILD[1], CHILD[2], [13.5, 22.0, 33.0, 1.0]]);
    }
}

#[test]
fn the_writer_gives_the_engines_bytes_and_a_tag() {
    let image = AssetsPack::parse(NARROW).unwrap().images().next().unwrap();
    let levels = image.levels().map(|level| level.rows().collect::<Vec<_>>().concat());
    let mut writer = write::Writer::new(Cursor::new(Vec::new()), &scene()).unwrap();
    assert_eq!(writer.write_image(image.format(), levels).unwrap(), 1024);

    let mut expected = NARROW.to_vec();
    expected[36..40].copy_from_slice(b"RS\x01\x01");
    assert_eq!(writer.finish().unwrap().into_inner(), expected);
}

//! The whole model, in a tail and as version 2.

use std::io::Cursor;

use lysa_assets_format::model::{Container, Content, Mesh, Model, Node, SceneInfo, Surface};
use lysa_assets_format::write::{self, ModelImage, Writer};
use lysa_assets_format::{AssetsPack, ErrorKind, RowPitch, TextureFormat};

use crate::samples::NARROW;
use crate::samples::whole::{
    FORMAT, SHADE, WALL, file_of, finish, model, scene, stream, version_2, with_tail,
};
use crate::{blocks, write_file};

#[test]
fn everything_reads_back_from_either_version_at_any_alignment() {
    for (file, shift) in [(with_tail(), 0), (with_tail(), 3), (version_2(), 0), (version_2(), 1)] {
        let shifted = [&[0; 3][..shift], &file].concat();
        let read = Model::parse(&shifted[shift..]).unwrap();
        for (image, expected) in read.images.iter().zip([WALL, SHADE]) {
            let levels: Vec<_> =
                image.levels().map(|l| l.rows().collect::<Vec<_>>().concat()).collect();
            assert_eq!((image.name(), levels), (expected.name, blocks(&expected, FORMAT)));
        }
        assert_eq!(read.images.len(), 2);
        assert_eq!(read.with_images(()), model().with_images(()));
    }
}

#[test]
fn a_tail_leaves_lysas_view_as_it_is() {
    let (plain, tailed) = (write_file(&scene(), FORMAT), with_tail());
    let [plain, tailed] = [&plain, &tailed].map(|file| AssetsPack::parse(file).unwrap());
    assert_eq!(tailed.lysa_model(), plain.lysa_model());
    assert_eq!(tailed.tangents(), plain.tangents());
    assert_eq!(tailed.image_data(), plain.image_data());
}

#[test]
fn the_tail_points_into_lysas_buffers_and_images() {
    let file = with_tail();
    let container = Container::parse(&file).unwrap();
    let first_chunk = container.chunks().next().unwrap().offset - 12;
    // Colours, second UVs, joints, weights, one target, shared times, three tracks and one image.
    let own: usize = [48, 24, 24, 48, 36, 8, 72, 32, 16, 48 + 32 + 16].iter().sum();
    let streams =
        Writer::with_model(Cursor::new(Vec::new()), &scene(), &model()).unwrap().stream_bytes();
    assert_eq!((streams.geometry, streams.keys), (180, 128));
    assert!((own..own + 16).contains(&(first_chunk - container.tail().unwrap().start)));
}

#[test]
fn only_tables_that_differ_are_stored() {
    let scene = scene();
    let write = |model: &write::Model<'_>| {
        finish(Writer::with_model(Cursor::default(), &scene, model).unwrap(), &[WALL])
    };
    let mut model = write::Model::from(&scene);
    let plain = write(&model);
    assert_eq!(plain, write_file(&scene, FORMAT));
    assert_eq!(Model::parse(&plain).unwrap().meshes, model.meshes);

    model.scene = SceneInfo { name: "harbour", extras: "" };
    let named = write(&model);
    let container = Container::parse(&named).unwrap();
    assert_eq!(container.chunks().map(|chunk| chunk.tag).collect::<Vec<_>>(), [*b"IMGS", *b"SCEN"]);
    assert_eq!(container.model().scene.name, "harbour");
    assert_eq!(container.model().meshes, model.meshes);
}

#[test]
fn a_file_without_a_tail_gives_lysas_view() {
    let model = Model::parse(NARROW).unwrap();
    let material = model.materials.iter().next().unwrap();
    assert_eq!(material.base_color, [1.0; 4], "a texture replaces Lysa's factor");
    assert_eq!(material.emissive_strength, 1.0, "Lysa ignores it without a texture");
    let nodes = model.nodes.to_vec();
    assert_eq!(nodes[0].children.to_vec(), [1]);
    let track = model.clips.iter().flat_map(|clip| clip.tracks).next().unwrap();
    assert_eq!(track.values(&nodes[1]).collect::<Vec<_>>(), [1.0, 2.0, 3.0, 6.0, 2.0, 3.0]);
}

#[test]
fn a_model_that_was_read_can_be_written_again() {
    let plain = write_file(&scene(), FORMAT);
    let read = Model::parse(&plain).unwrap();
    let model = read.clone().with_images(vec![ModelImage::Own(WALL)]);
    let again = finish(Writer::version_2(Cursor::default(), &model).unwrap(), &[WALL]);
    assert_eq!(Model::parse(&again).unwrap(), read);
}

#[test]
fn the_content_hash_ignores_padding_and_where_it_comes_from() {
    let hashes = |file: &[u8]| -> Vec<_> {
        Model::parse(file).unwrap().images.iter().map(|image| image.content_hash()).collect()
    };
    let stored = hashes(&version_2());
    assert_ne!(stored[0], stored[1]);
    assert_eq!(hashes(&with_tail()), stored);
    for row_pitch in [RowPitch::Vulkan, RowPitch::Tight] {
        assert_eq!(
            hashes(&write_file(&write::Scene { row_pitch, ..scene() }, FORMAT)),
            stored[..1]
        );
    }
}

#[test]
fn lysas_view_of_version_2_is_refused() {
    let error = AssetsPack::parse(&version_2()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnsupportedVersion);
}

#[test]
fn regions_cover_the_file_and_say_what_they_hold() {
    for (file, expected) in [
        (version_2(), "T V16 I V8 V12 V16 V8 V16 K16 K4 K12 K4 image image T"),
        (
            with_tail(),
            "T I T V16 T V16 T V16 T V16 V16 V8 V12 V8 V16 K16 K4 K12 K4 image T K16 image",
        ),
    ] {
        let (mut end, mut found) = (0, Vec::new());
        for region in Container::parse(&file).unwrap().regions() {
            assert_eq!(region.range.start, end);
            end = region.range.end;
            found.push(match region.content {
                Content::Indices => "I".into(),
                Content::Vertices { stride } => format!("V{stride}"),
                Content::Keys { stride } => format!("K{stride}"),
                Content::Image(image) if image.data() == &file[region.range] => "image".into(),
                _ => "T".into(),
            });
        }
        assert_eq!((end, found.join(" ").as_str()), (file.len(), expected));
    }
}

#[test]
fn equal_streams_are_shared_within_the_readers_limit() {
    let positions = vec![[0.0; 3]; 10_000];
    let surface = Surface { positions: stream(&positions), ..Surface::default() };
    let mesh = Mesh { surfaces: vec![surface; 320].into(), ..Mesh::default() };
    let file = file_of(&write::Model { meshes: vec![mesh].into(), ..Default::default() });
    assert_eq!(file.len() / 120_000, 10);
    assert!(Model::parse(&file).is_ok());
}

#[test]
fn the_writer_refuses_what_the_reader_would() {
    let refusal = |model: write::Model<'_>| {
        Writer::with_model(Cursor::new(Vec::new()), &scene(), &model).unwrap_err().to_string()
    };
    let nodes = vec![Node { light: Some(4), ..Node::default() }].into();
    assert_eq!(
        refusal(write::Model { nodes, ..model() }),
        "node 0: its light does not exist (found 4)"
    );
    let mut short = model();
    short.skins = vec![Default::default()].into();
    assert_eq!(refusal(short), "node 0: its mesh names a joint that its skin does not have");
    let shared = Writer::version_2(Cursor::new(Vec::new()), &model()).unwrap_err();
    assert_eq!(shared.to_string(), "image 0: Lysa's image 0 does not exist");
}

#[test]
fn formats_that_lysa_lacks_lie_only_where_it_does_not_look() {
    let astc = TextureFormat::ASTC_6X6_SRGB;
    let mut writer = Writer::with_model(Cursor::new(Vec::new()), &scene(), &model()).unwrap();
    writer.write_image(astc, blocks(&SHADE, astc.into())).unwrap();
    let refusal = writer.write_image(astc, blocks(&WALL, astc.into())).unwrap_err();
    assert_eq!(refusal.to_string(), "image 1: Lysa cannot load ASTC 6x6 sRGB");

    let file = finish(writer, &[WALL]);
    let image = Model::parse(&file).unwrap().images.iter().last().unwrap();
    assert_eq!((image.format().texture_format(), image.data().len()), (Some(astc), 32 + 16 + 16));
}

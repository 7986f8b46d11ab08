//! The whole model's attributes, and images that scenes share.

use std::collections::HashSet;
use std::io::Cursor;
use std::thread;

use lysa_assets_format::model::{Influences, Material, Mesh, MorphTarget, Surface};
use lysa_assets_format::{ImageFormat, RowPitch, write};
use lysa_assets_gpu::{ErrorKind, Influence, UploadOptions};
use zerocopy::IntoBytes;

use crate::devices::on_all;
use crate::readback::Probe;
use crate::scenes::contents;
use crate::{TestImage, write_file};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BENT: Influence = Influence { joints: [3, 1, 0, 0], weights: [0.75, 0.25, 0.0, 0.0] };

fn bare() -> Surface<'static> {
    let (indices, positions) = ([2, 1, 0].as_slice().into(), [[0.0; 3]; 3].as_slice().into());
    Surface { indices, positions, ..Surface::default() }
}

fn version_2(meshes: Vec<Vec<Surface<'_>>>) -> Vec<u8> {
    let mesh = |surfaces: Vec<_>| Mesh {
        weights: vec![0.0; 2].into(),
        target_names: vec!["smile"].into(),
        surfaces: surfaces.into(),
        ..Mesh::default()
    };
    let model = write::Model {
        materials: vec![Material { name: "skin", unlit: true, ..Material::default() }].into(),
        meshes: meshes.into_iter().map(mesh).collect(),
        ..Default::default()
    };
    write::Writer::version_2(Cursor::new(Vec::new()), &model)
        .unwrap()
        .finish()
        .unwrap()
        .into_inner()
}

#[test]
fn attributes_cover_the_mesh_and_targets_only_their_surface() {
    let (joints, weights) = ([BENT.joints; 3], [BENT.weights; 3]);
    let smile = MorphTarget { normals: [[7.0; 3]; 3].as_slice().into(), ..Default::default() };
    let rich = Surface {
        colors: [RED; 3].as_slice().into(),
        uv_sets: vec![Default::default(), [[0.5; 2]; 3].as_slice().into()].into(),
        influences: vec![Influences { joints: joints[..].into(), weights: weights[..].into() }]
            .into(),
        targets: vec![MorphTarget::default(), smile].into(),
        ..bare()
    };
    let file = version_2(vec![vec![rich.clone()], vec![bare()], vec![bare(), rich]]);
    on_all(|uploader| {
        let model = uploader.load_model(&file).unwrap();
        let [_, plain, mixed] = model.meshes() else { panic!("three meshes") };
        assert!(plain.attributes().is_none() && plain.colors().is_none());
        let read = |slice: Option<_>| contents(uploader, slice.unwrap());
        assert_eq!(read(Some(mixed.indices())), [2_u32, 1, 0, 5, 4, 3].as_bytes());
        assert_eq!(read(mixed.colors()), [[[1.0; 4]; 3], [RED; 3]].as_bytes());
        assert_eq!(read(mixed.uv_set(1)), [[0.0_f32; 6], [0.5; 6]].as_bytes());
        assert_eq!(
            read(mixed.influences().next()),
            [[Influence::default(); 3], [BENT; 3]].as_bytes()
        );

        let surface = &mixed.surfaces()[1];
        assert_eq!((surface.vertices.clone(), surface.targets[0].normals), (3..6, None));
        let start = 4 * surface.targets[1].normals.unwrap() as usize;
        assert_eq!(&read(mixed.attributes())[start..], [7.0_f32; 9].as_bytes());
        let alignment = uploader.device().limits().min_storage_buffer_offset_alignment;
        assert_eq!(mixed.attributes().unwrap().offset() % u64::from(alignment), 0);
        assert_eq!(mixed.target_names(), ["smile"]);
        let material = &model.descriptions().materials()[0];
        assert_eq!((material.name, material.unlit), ("skin", true));
    });
}

#[test]
fn too_many_sets_and_lysas_view_of_version_2_are_refused() {
    let file =
        version_2(vec![vec![Surface { uv_sets: vec![Default::default(); 17].into(), ..bare() }]]);
    on_all(|uploader| {
        assert_eq!(uploader.load_model(&file).unwrap_err().kind(), ErrorKind::TooLarge);
        assert!(uploader.load(&file).unwrap_err().to_string().contains("read its whole model"));
    });
}

fn image(number: u32) -> TestImage {
    TestImage::new(ImageFormat::BC7, 8 + 4 * number, 8)
}

#[test]
fn twenty_seven_props_with_four_images_take_four_textures() {
    let props = (0..27).map(|prop| {
        let row_pitch = if prop % 3 == 0 { RowPitch::Tight } else { RowPitch::Vulkan };
        write_file(write::Scene { row_pitch, ..Default::default() }, &[image(prop % 4)])
    });
    let props: Vec<_> = props.collect();
    on_all(|uploader| {
        let scenes: Vec<_> = thread::scope(|scope| {
            let loads: Vec<_> = (props.iter())
                .map(|file| {
                    let uploader = uploader.clone();
                    scope.spawn(move || uploader.load_model(file).unwrap())
                })
                .collect();
            loads.into_iter().map(|load| load.join().unwrap()).collect()
        });
        #[expect(clippy::mutable_key_type, reason = "a texture hashes by its identity")]
        let textures: HashSet<_> = scenes.iter().map(|scene| &scene.images()[0].texture).collect();
        assert_eq!(textures.len(), 4);
        assert_eq!(scenes.iter().map(|scene| scene.stats().shared_images).sum::<usize>(), 23);
        Probe::new(uploader).assert_shows(&scenes[26].images()[0], &image(2));
    });
}

#[test]
fn an_image_is_shared_only_at_the_same_size_and_while_a_scene_has_it() {
    let file = write_file(write::Scene::default(), &[image(2), image(2)]);
    on_all(|uploader| {
        let first = uploader.load(&file).unwrap();
        assert_eq!(first.stats().shared_images, 1);
        assert_eq!(uploader.load_model(&file).unwrap().stats().shared_images, 2);
        let small = uploader.clone().with_options(UploadOptions::default().max_texture_side(8));
        assert_eq!(small.load(&file).unwrap().images()[0].texture.width(), 8);
        drop(first);
        assert_eq!(uploader.load(&file).unwrap().stats().shared_images, 1);
    });
}

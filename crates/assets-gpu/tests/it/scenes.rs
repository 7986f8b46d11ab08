//! Geometry, samplers, materials and the ways to name a file.

use std::{fs, thread};

use lysa_assets_format::{
    AddressMode, Filter, IDENTITY, ImageFormat, Material, Slot, Texture, write,
};
use lysa_assets_gpu::wgpu31::{Uploader, wgpu};
use lysa_assets_gpu::{Bounds, ErrorKind, UploadOptions, Vertex};
use lysa_vfs::{DirSource, PackSource, Vfs};
use zerocopy::IntoBytes;

use crate::devices::on_all;
use crate::readback::download;
use crate::{TestImage, write_file};

const POSITIONS: [[f32; 3]; 3] = [[-1.0, 0.0, 5.0], [1.0, 0.0, 5.0], [0.0, 2.0, 6.0]];

/// A mesh with a full and a bare surface, an empty mesh, and another full one.
pub fn scene() -> write::Scene<'static> {
    let bare = write::Surface { indices: &[2, 1, 0], positions: &POSITIONS, ..Default::default() };
    let full = write::Surface {
        material: Some(0),
        normals: &[[0.0, 0.0, 1.0]; 3],
        tangents: &[[1.0, 0.0, 0.0, -1.0]; 3],
        uv_sets: vec![&[[9.0; 2]; 3], &[[0.25, 0.5]; 3]],
        ..bare.clone()
    };
    let slot = |texture| Slot { texture: Some(texture), uv_set: 1, ..Slot::default() };
    write::Scene {
        textures: vec![
            Texture::new(0),
            Texture::new(0),
            Texture { mag_filter: Filter::Nearest, ..Texture::new(0) },
        ],
        materials: vec![Material {
            name: "oak",
            albedo_slot: slot(0),
            emissive_slot: slot(1),
            normal_slot: slot(2),
            ..Material::default()
        }],
        meshes: vec![
            write::Mesh { name: "door", surfaces: vec![full.clone(), bare] },
            write::Mesh::default(),
            write::Mesh { name: "sign", surfaces: vec![full] },
        ],
        nodes: vec![write::Node { name: "inn", mesh: Some(2), transform: IDENTITY, children: &[] }],
        ..Default::default()
    }
}

pub fn file_of(scene: write::Scene<'_>) -> Vec<u8> {
    write_file(scene, &[TestImage::new(ImageFormat::BC7, 4, 4)])
}

pub fn contents(uploader: &Uploader, slice: wgpu::BufferSlice<'_>) -> Vec<u8> {
    download(uploader, slice.size(), |encoder, buffer| {
        encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), buffer, 0, slice.size());
    })
}

#[test]
fn meshes_share_buffers_up_to_the_limit() {
    let bare = POSITIONS.map(|position| Vertex { position, ..Vertex::default() });
    let full = bare.map(|v| Vertex {
        normal: [0.0, 0.0, 1.0],
        tangent: [1.0, 0.0, 0.0, -1.0],
        uv: [0.25, 0.5],
        ..v
    });
    let file = file_of(scene());
    on_all(|uploader| {
        let load = |limit| {
            uploader
                .clone()
                .with_options(UploadOptions::default().max_buffer_size(limit))
                .load(&file)
        };
        for (limit, shared) in [(u64::MAX, true), (6 * 48, false)] {
            let scene = load(limit).unwrap();
            let [door, empty, sign] = scene.meshes() else { panic!("three meshes") };
            assert_eq!(door.vertices().buffer() == sign.vertices().buffer(), shared);
            assert_eq!(contents(uploader, door.vertices()), [full, bare].as_bytes());
            assert_eq!(contents(uploader, door.indices()), [2_u32, 1, 0, 5, 4, 3].as_bytes());
            assert_eq!(contents(uploader, sign.vertices()), full.as_bytes());
            assert_eq!(contents(uploader, sign.indices()), [2_u32, 1, 0].as_bytes());
            assert_eq!(empty.vertices().size(), 0);

            let second = &door.surfaces()[1];
            assert_eq!((second.material, second.indices.clone()), (None, 3..6));
            assert_eq!(second.bounds, Bounds { min: [-1.0, 0.0, 5.0], max: [1.0, 2.0, 6.0] });
            assert_eq!(scene.stats().geometry_bytes, 9 * (48 + 4));
        }
        let error = load(6 * 48 - 1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(
            error.to_string().starts_with("mesh \"door\": it needs a buffer of 288"),
            "{error}"
        );
    });
}

#[test]
fn textures_share_their_images_and_samplers() {
    on_all(|uploader| {
        let uploader = uploader.clone().with_options(UploadOptions::default().anisotropy(99));
        let scene = uploader.load(&file_of(scene())).unwrap();
        let material = scene.material(0).unwrap();
        assert_eq!(material, self::scene().materials[0]);
        let [Some(albedo), None, None, Some(emissive), Some(normal)] =
            material.slots().map(|slot| scene.texture(&slot))
        else {
            panic!("three of the slots have a texture");
        };
        assert!(albedo.view == normal.view && albedo.view == scene.images()[0].view);
        assert!(albedo.sampler == emissive.sampler && albedo.sampler != normal.sampler);
    });
}

#[test]
fn a_border_needs_its_feature() {
    let mut scene = scene();
    scene.textures[1].address_v = AddressMode::ClampToBorder;
    let file = file_of(scene);
    on_all(|uploader| {
        let can =
            uploader.device().features().contains(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER);
        let failure = uploader.load(&file).err().map(|error| error.kind());
        assert_eq!(failure, (!can).then_some(ErrorKind::Unsupported));
    });
}

#[test]
fn a_name_loads_on_another_thread_from_a_folder_or_a_pack() {
    const NAME: &str = "app://res/inn.assets";
    let (folder, file) = (tempfile::tempdir().unwrap(), file_of(scene()));
    fs::create_dir(folder.path().join("res")).unwrap();
    fs::write(folder.path().join("res/inn.assets"), &file).unwrap();
    fs::write(folder.path().join("res/cut.assets"), &file[..99]).unwrap();
    let loose = Vfs::new(DirSource::new(folder.path()).unwrap());
    let pack =
        lysa_rpack::to_vec(&[("res/inn.assets", &file)], lysa_rpack::Layout::Checked).unwrap();
    let packed = Vfs::new(PackSource::from_bytes(pack).unwrap());

    on_all(|uploader| {
        for vfs in [loose.clone(), packed.clone()] {
            let uploader = uploader.clone();
            let scene =
                thread::spawn(move || uploader.load_from(&vfs, NAME)).join().unwrap().unwrap();
            assert_eq!(scene.meshes()[scene.graph().nodes()[0].mesh.unwrap()].name(), "sign");
        }
        for (name, kind) in
            [("res/cut.assets", ErrorKind::Invalid), ("res/no.assets", ErrorKind::Read)]
        {
            let error = uploader.upload_from(&loose, name).unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(name), "{error}");
        }
    });
}

//! The scenes in the golden files. Every float is a short binary fraction, so it is exact in JSON.

use std::io::Cursor;

use anyhow::{Context, Result};
use lysa_assets_format::write::{Clip, Image, Mesh, Node, Scene, Surface, Track, Writer};
use lysa_assets_format::{
    AddressMode, CullMode, Filter, IDENTITY, ImageFormat, Interpolation, Material, Matrix,
    RowPitch, Slot, Texture, TrackKind, Transparency,
};

use crate::case::pattern;

pub const MOVED: Matrix = [IDENTITY[0], IDENTITY[1], IDENTITY[2], [10.0, 20.0, 30.0, 1.0]];
/// A quarter turn about Z, after a scale of (2, -3, 4).
pub const MIRRORED: Matrix =
    [[0.0, 2.0, 0.0, 0.0], [3.0, 0.0, 0.0, 0.0], [0.0, 0.0, 4.0, 0.0], [1.0, 2.0, 3.0, 1.0]];
const LONGEST_NAME: &str = "a name of sixty-three bytes, the last two of which are this: é";

pub fn write(scene: &Scene<'_>, formats: &[ImageFormat]) -> Result<Vec<u8>> {
    write_images(Writer::new(Cursor::default(), scene)?, &scene.images, formats)
}

pub fn write_images(
    mut writer: Writer<Cursor<Vec<u8>>>,
    images: &[Image<'_>],
    formats: &[ImageFormat],
) -> Result<Vec<u8>> {
    for (image, &format) in images.iter().zip(formats) {
        let level = |level| {
            let layout =
                RowPitch::Tight.layout(format.texture_format()?, image.width, image.height, level);
            Some(pattern((format.0 + level) as usize, layout.tight_len() as usize))
        };
        let levels: Option<Vec<_>> = (0..image.level_count).map(level).collect();
        writer.write_image(format, levels.context("the format is unknown")?)?;
    }
    Ok(writer.finish()?.into_inner())
}

fn triangle() -> Surface<'static> {
    Surface {
        material: Some(0),
        indices: &[0, 1, 2],
        positions: &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.5, -0.25]],
        normals: &[[0.0, 0.0, 1.0]; 3],
        tangents: &[[1.0, 0.0, 0.0, -1.0]; 3],
        uv_sets: vec![&[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]],
    }
}

fn track(
    kind: TrackKind,
    interpolation: Interpolation,
    keys: &'static [[f32; 4]],
) -> Track<'static> {
    Track { node: 1, kind, interpolation, times: &[0.0, 0.5, 2.0][..keys.len()], keys }
}

/// One of each record, and two nodes.
pub fn small() -> Scene<'static> {
    let albedo_slot = Slot { texture: Some(0), ..Slot::default() };
    let slide =
        track(TrackKind::Translation, Interpolation::Linear, &[[0.0; 4], [5.0, 0.0, 0.0, 0.0]]);
    Scene {
        images: vec![Image { name: "planks", width: 8, height: 8, level_count: 2 }],
        textures: vec![Texture::new(0)],
        materials: vec![Material { name: "oak", albedo_slot, ..Material::default() }],
        meshes: vec![Mesh { name: "sail", surfaces: vec![triangle()] }],
        nodes: vec![
            Node { name: "ship", mesh: None, transform: MOVED, children: &[1] },
            Node { name: "mast", mesh: Some(0), transform: MIRRORED, children: &[] },
        ],
        clips: vec![Clip { name: "hoist", tracks: vec![slide] }],
        row_pitch: RowPitch::Vulkan,
    }
}

/// Every code but the formats, with a different value in every field of a material.
pub fn every_code() -> Scene<'static> {
    let mut scene = small();
    scene.textures.extend([
        Texture {
            min_filter: Filter::Nearest,
            address_u: AddressMode::MirroredRepeat,
            ..Texture::new(0)
        },
        Texture {
            mag_filter: Filter::Nearest,
            address_u: AddressMode::ClampToEdge,
            address_v: AddressMode::ClampToBorder,
            ..Texture::new(0)
        },
    ]);
    let two_sided =
        Material { name: "\"quoted\" \\", cull_mode: CullMode::None, ..Material::default() };
    scene.materials.extend([busy_material(), two_sided]);

    let mut two_sets = Surface { material: Some(1), indices: &[2, 1, 0, 0, 1, 2], ..triangle() };
    two_sets.uv_sets.push(&[[0.25, 0.5], [0.75, 0.5], [-1.0, 2.0]]);
    let bare =
        Surface { indices: &[1, 2, 0], positions: triangle().positions, ..Surface::default() };
    scene.meshes.extend([Mesh { name: "hull", surfaces: vec![two_sets, bare] }, Mesh::default()]);

    scene.nodes.extend([
        Node { name: "", mesh: Some(0), transform: IDENTITY, children: &[] },
        Node { name: "fleet", mesh: Some(1), transform: IDENTITY, children: &[2, 0] },
        Node { name: "buoy", mesh: None, transform: MOVED, children: &[] },
    ]);
    let tracks = vec![
        track(
            TrackKind::Rotation,
            Interpolation::Linear,
            &[[0.0; 4], [0.5, 0.5, 0.5, -0.5], [0.0, 0.0, 1.0, -1.0]],
        ),
        track(TrackKind::Scale, Interpolation::Step, &[[1.0, 1.0, 1.0, 0.0], [0.5, 2.0, 3.0, 0.0]]),
    ];
    scene.clips.push(Clip { name: "capsize", tracks });
    scene
}

fn busy_material() -> Material<'static> {
    let slot = |texture, n: f32| Slot {
        texture: Some(texture),
        uv_set: 1,
        transform: [[n, 0.5], [-0.25, n + 1.0], [0.125, -n]],
    };
    Material {
        name: LONGEST_NAME,
        cull_mode: CullMode::Front,
        transparency: Transparency::Alpha,
        alpha_scissor: 0.375,
        albedo: [0.25, 0.5, 0.75, 0.625],
        albedo_slot: slot(0, 2.0),
        metallic: 0.125,
        metallic_slot: slot(1, 4.0),
        roughness: 0.875,
        roughness_slot: slot(2, 6.0),
        emissive: [0.0625, 0.1875, 0.3125],
        emissive_strength: 3.0,
        emissive_slot: slot(1, 8.0),
        normal_slot: slot(2, 10.0),
        normal_scale: 1.5,
    }
}

pub fn every_format() -> Scene<'static> {
    let image = Image { name: "", width: 4, height: 2, level_count: 1 };
    Scene { images: vec![image; ImageFormat::KNOWN.len()], ..Scene::default() }
}

/// For BC1 and BC7. The first image is wide enough for all three rules to differ, and the second
/// has a chain that goes on after its shorter side is 1.
pub fn pitched(row_pitch: RowPitch) -> Scene<'static> {
    let images = vec![
        Image { name: "wide", width: 132, height: 8, level_count: 2 },
        Image { name: "tall", width: 4, height: 12, level_count: 4 },
    ];
    Scene { images, row_pitch, ..Scene::default() }
}

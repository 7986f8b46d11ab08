//! Models and other content for the tests of compressed packs.

use std::io::Cursor;

use fastrand::Rng;
use lysa_assets_format::ImageFormat;
use lysa_assets_format::write::{Image, Mesh, Scene, Surface, Writer};
use lysa_pack::{Format, PackBuilder, Report};

pub type Files = Vec<(String, Vec<u8>)>;

pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// BC7 blocks of mode 6 in which about half of the bits vary.
pub fn blocks(seed: u64, side: u32) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let (common, varying) = (rng.u128(..), rng.u128(..));
    let block = |_| ((common ^ (rng.u128(..) & varying) | 1) << 6).to_le_bytes();
    (0..side * side / 16).flat_map(block).collect()
}

/// What [`Sculpture::to_assets`] makes a model of.
#[derive(Clone)]
pub struct Sculpture {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
    /// The BC7 blocks of a square.
    pub image: Vec<u8>,
}

impl Sculpture {
    pub fn new(seed: u64, vertices: u32, image: Vec<u8>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let positions = (0..vertices).map(|at| [at as f32, rng.f32(), 1.0]).collect();
        let index = |at: u32| (at / 6 + rng.u32(..20)) % vertices;
        Self { positions, indices: (0..6 * vertices).map(index).collect(), image }
    }

    pub fn to_assets(&self) -> Vec<u8> {
        let side = self.image.len().isqrt() as u32;
        let surface =
            Surface { indices: &self.indices, positions: &self.positions, ..Default::default() };
        let scene = Scene {
            images: vec![Image { name: "skin", width: side, height: side, level_count: 1 }],
            meshes: vec![Mesh { name: "body", surfaces: vec![surface] }],
            ..Default::default()
        };
        let mut writer = Writer::new(Cursor::new(Vec::new()), &scene).unwrap();
        writer.write_image(ImageFormat::BC7, [&self.image]).unwrap();
        writer.finish().unwrap().into_inner()
    }
}

pub fn builder(files: &Files, format: Format) -> PackBuilder {
    let mut builder = PackBuilder::new();
    for (name, content) in files {
        builder.add_bytes(name, content.clone());
    }
    builder.format(format);
    builder
}

pub fn to_vec(builder: &PackBuilder) -> (Vec<u8>, Report) {
    let mut pack = Cursor::new(Vec::new());
    let report = builder.write_to(&mut pack).unwrap();
    (pack.into_inner(), report)
}

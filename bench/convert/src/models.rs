//! Large `.glb` files, made from the given model's pictures or from nothing.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{RgbImage, imageops};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::task;

const SIDE: u32 = 2048;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// Up to four of a model's images, tiled or cropped to 2048x2048.
pub struct Pictures(Vec<RgbImage>);

impl Pictures {
    pub fn of(model: &Path) -> Result<Self> {
        let mut pictures = Vec::new();
        for file in task::images(model)?.iter().take(4) {
            let mut picture = RgbImage::new(SIDE, SIDE);
            imageops::tile(&mut picture, &image::load_from_memory(&file.read()?)?.into_rgb8());
            pictures.push(picture);
        }
        ensure!(!pictures.is_empty(), "{} has no textures", model.display());
        Ok(Self(pictures))
    }

    /// A 4096x4096 PNG of four pictures, compressed as an exporter would.
    pub fn large_png(&self) -> Result<Vec<u8>> {
        let mut large = RgbImage::new(2 * SIDE, 2 * SIDE);
        for (index, picture) in (0..4).zip(self.0.iter().cycle()) {
            let (x, y) = (index % 2 * SIDE, index / 2 * SIDE);
            imageops::replace(&mut large, picture, x.into(), y.into());
        }
        png(&large, CompressionType::Default)
    }

    /// PNGs that differ by how far their rows are rotated.
    pub fn different_pngs(&self, count: usize) -> Result<Vec<Vec<u8>>> {
        let variant = |index: usize| {
            let mut picture = self.0[index % self.0.len()].clone();
            picture.rotate_left(index * 3 * SIDE as usize);
            png(&picture, CompressionType::Fast)
        };
        (0..count).into_par_iter().map(variant).collect()
    }
}

fn png(picture: &RgbImage, compression: CompressionType) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    picture.write_with_encoder(PngEncoder::new_with_quality(
        &mut file,
        compression,
        FilterType::Adaptive,
    ))?;
    Ok(file)
}

/// Writes a rippled square of about `triangles` triangles, drawn once with each of `textures`.
pub fn write_glb(path: &Path, triangles: u32, textures: &[Vec<u8>]) -> Result<()> {
    write_grid(path, &grid(triangles), textures, |_| {})
}

/// Writes that square with tangents and no texture, so that converting it is little but copying.
pub fn write_finished_glb(path: &Path, triangles: u32, extras: &Value) -> Result<()> {
    let grid = grid(triangles);
    let tangents: Vec<[f32; 4]> = grid.0.iter().map(|v| [v[4], -v[3], 0.0, -1.0]).collect();
    // They take the buffer view that a texture would have.
    write_grid(path, &grid, &[bytemuck::cast_slice(&tangents).to_vec()], |document| {
        let accessor = json!({ "bufferView": 2, "componentType": FLOAT, "count": tangents.len(), "type": "VEC4" });
        document["accessors"].as_array_mut().expect("it is a list").push(accessor);
        document["meshes"][0]["primitives"][0]["attributes"]["TANGENT"] = 4.into();
        document["materials"] = json!([{}]);
        (document["textures"], document["images"]) = (json!([]), json!([]));
        document["nodes"][0]["extras"] = extras.clone();
    })
}

fn write_grid(
    path: &Path,
    (vertices, indices): &(Vec<Vertex>, Vec<u32>),
    textures: &[Vec<u8>],
    amend: impl FnOnce(&mut Value),
) -> Result<()> {
    let mut parts: Vec<&[u8]> = vec![bytemuck::cast_slice(vertices), bytemuck::cast_slice(indices)];
    parts.extend(textures.iter().map(Vec::as_slice));

    let mut length = 0;
    let mut views = Vec::new();
    for part in &parts {
        views.push(json!({ "buffer": 0, "byteOffset": length, "byteLength": part.len() }));
        length += part.len();
    }
    views[0]["byteStride"] = size_of::<Vertex>().into();
    let attribute = |offset: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "count": vertices.len(), "type": kind });
    let primitive = |material: usize| {
        let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 });
        json!({ "attributes": attributes, "indices": 3, "material": material })
    };
    let material = |index: usize| match textures.get(index) {
        Some(_) => json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } }),
        None => json!({}),
    };
    let list = |count: usize, item: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(item));
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": list(textures.len().max(1), &primitive) }],
        "materials": list(textures.len().max(1), &material),
        "textures": list(textures.len(), &|index| json!({ "source": index })),
        "images": list(textures.len(), &|index| json!({ "bufferView": 2 + index, "mimeType": "image/png" })),
        "accessors": [
            attribute(0, "VEC3"), attribute(12, "VEC3"), attribute(24, "VEC2"),
            { "bufferView": 1, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" },
        ],
        "bufferViews": views,
        "buffers": [{ "byteLength": length }],
    });
    amend(&mut document);
    write_container(path, &document, &parts)
}

fn write_container(path: &Path, document: &Value, parts: &[&[u8]]) -> Result<()> {
    let mut text = serde_json::to_vec(document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let padded = length.next_multiple_of(4);
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + padded), word(text.len()), *b"JSON"];
    let binary_header = [word(padded), *b"BIN\0"];
    let mut file = File::create(path)?;
    for bytes in [header.as_flattened(), &text, binary_header.as_flattened()].iter().chain(parts) {
        file.write_all(bytes)?;
    }
    Ok(file.write_all(&[0; 3][..padded - length])?)
}

/// Position, normal and UV.
type Vertex = [f32; 8];

fn grid(triangles: u32) -> (Vec<Vertex>, Vec<u32>) {
    let cells = (triangles / 2).isqrt();
    let stride = cells + 1;
    let vertex = |index: u32| {
        let [u, v] = [index % stride, index / stride].map(|step| step as f32 / cells as f32);
        let (height, slope) = (40.0 * u).sin_cos();
        let scale = slope.hypot(1.0).recip();
        [u, height / 40.0, v, -slope * scale, scale, 0.0, u, v]
    };
    let corners = (0..cells * cells).map(|cell| cell / cells * stride + cell % cells);
    let indices = corners.flat_map(|a| [a, a + stride, a + 1, a + 1, a + stride, a + stride + 1]);
    ((0..stride * stride).map(vertex).collect(), indices.collect())
}

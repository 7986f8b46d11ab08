//! Refuses, before a byte is written, whatever would not read back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::scene::{Image, Scene, Surface, Track};
use crate::forest::Forest;
use crate::{ImageFormat, LevelLayout, RowPitch, keys, raw};

type Result<T = ()> = core::result::Result<T, String>;

pub fn scene(scene: &Scene<'_>) -> Result {
    each("image", &scene.images, |image| name(image.name).and_then(|()| image_size(image)))?;
    each("texture", &scene.textures, |texture| {
        exists("image", Some(texture.image.ok_or("it has no image")?), &scene.images)
    })?;
    each("material", &scene.materials, |material| {
        name(material.name)?;
        material
            .slots()
            .iter()
            .try_for_each(|slot| exists("texture", slot.texture, &scene.textures))
    })?;
    each("mesh", &scene.meshes, |mesh| {
        name(mesh.name)?;
        each("surface", &mesh.surfaces, |s| surface(s, scene))
    })?;
    each("node", &scene.nodes, |node| {
        name(node.name)?;
        exists("mesh", node.mesh, &scene.meshes)?;
        node.children.iter().try_for_each(|&child| exists("node", Some(child), &scene.nodes))
    })?;
    Forest::new(scene.nodes.len(), |node| scene.nodes[node].children.iter().copied())
        .map_err(|(node, cause)| format!("node {node}: {cause}"))?;
    each("clip", &scene.clips, |clip| {
        name(clip.name)?;
        each("track", &clip.tracks, |t| track(t, scene))
    })?;

    let surfaces = || scene.meshes.iter().flat_map(|mesh| &mesh.surfaces);
    countable("index", surfaces().map(|s| s.indices.len() as u64).sum())?;
    countable("vertex", surfaces().map(|s| s.positions.len() as u64).sum())?;
    countable("UV", surfaces().flat_map(|s| &s.uv_sets).map(|set| set.len() as u64).sum())
}

pub fn levels(
    image: &raw::Pixels,
    format: ImageFormat,
    row_pitch: RowPitch,
    levels: &[&[u8]],
) -> Result<Vec<LevelLayout>> {
    if levels.len() != image.level_count.get() as usize {
        return Err(format!(
            "it has {} levels, but {} were given",
            image.level_count,
            levels.len()
        ));
    }
    let known = format.texture_format().ok_or_else(|| format!("{format} is unknown"))?;
    let layouts = levels.iter().zip(0..).map(|(blocks, level)| {
        let layout = row_pitch.layout(known, image.width.get(), image.height.get(), level);
        let (expected, given) = (layout.tight_len(), blocks.len() as u64);
        if expected != given {
            return Err(format!("level {level} takes {expected} bytes in {format}, not {given}"));
        }
        Ok(layout)
    });
    layouts.collect()
}

pub fn image_size(&Image { width, height, level_count, .. }: &Image<'_>) -> Result {
    let most = crate::level_count(width.max(height), u32::MAX);
    if width == 0 || height == 0 || !(1..=most).contains(&level_count) {
        return Err(format!("{width}x{height} pixels cannot have {level_count} mip levels"));
    }
    Ok(())
}

fn surface(surface: &Surface<'_>, scene: &Scene<'_>) -> Result {
    exists("material", surface.material, &scene.materials)?;
    let vertices = surface.positions.len();
    let mut counts = (surface.uv_sets.iter().map(|set| set.len()))
        .chain([surface.normals.len(), surface.tangents.len()]);
    if let Some(count) = counts.find(|&count| count != 0 && count != vertices) {
        return Err(format!("it has {vertices} positions but {count} normals, tangents or UVs"));
    }
    if !surface.indices.len().is_multiple_of(3) {
        return Err(format!("{} indices are not whole triangles", surface.indices.len()));
    }
    let largest = surface.indices.iter().copied().reduce(u32::max);
    exists("vertex", largest.map(|index| index as usize), surface.positions)
}

fn track(track: &Track<'_>, scene: &Scene<'_>) -> Result {
    exists("node", Some(track.node), &scene.nodes)?;
    let (times, keys) = (track.times.len(), track.keys.len());
    if times != keys || keys == 0 {
        return Err(format!("it has {times} times and {keys} keys"));
    }
    if !keys::in_order(track.times) {
        return Err("its times are not finite and in order".into());
    }
    countable("key", keys as u64)
}

pub fn each<T>(kind: &str, records: &[T], check: impl Fn(&T) -> Result) -> Result {
    countable(kind, records.len() as u64)?;
    records.iter().enumerate().try_for_each(|(index, record)| {
        check(record).map_err(|cause| format!("{kind} {index}: {cause}"))
    })
}

fn name(text: &str) -> Result {
    let fault = || format!("the name {text:?} is longer than 63 bytes or holds a NUL");
    raw::Name::new(text).map(drop).ok_or_else(fault)
}

pub fn exists<T>(kind: &str, index: Option<usize>, records: &[T]) -> Result {
    match index {
        Some(index) if index >= records.len() => Err(format!("{kind} {index} does not exist")),
        _ => Ok(()),
    }
}

pub fn countable(kind: &str, count: u64) -> Result {
    if count > u32::MAX.into() {
        return Err(format!("the {kind} count of {count} does not fit in 32 bits"));
    }
    Ok(())
}

//! The bulk data of Lysa's view: five buffers, and the keys.

use std::io::{self, Write};

use zerocopy::{FromZeros, Immutable, IntoBytes};

use super::records;
use super::scene::Scene;
use crate::raw::{F32, U32, Vector};

pub fn write_keys(out: &mut impl Write, scene: &Scene<'_>) -> io::Result<()> {
    scene.clips.iter().flat_map(|clip| &clip.tracks).try_for_each(|track| {
        write_each(out, track.times, F32::new)?;
        write_each(out, track.keys, Vector::new)
    })
}

pub fn write_geometry(out: &mut impl Write, scene: &Scene<'_>) -> io::Result<()> {
    let surfaces = || scene.meshes.iter().flat_map(|mesh| &mesh.surfaces);
    write_count(out, surfaces().map(|surface| surface.indices.len()).sum())?;
    for mesh in &scene.meshes {
        let mut base_vertex = 0;
        for surface in &mesh.surfaces {
            write_each(out, surface.indices, |index| U32::new(base_vertex + index))?;
            base_vertex += surface.positions.len() as u32;
        }
    }
    write_buffer(out, surfaces().map(|surface| surface.positions))?;
    write_buffer(out, surfaces().map(|surface| surface.normals))?;
    write_buffer(out, surfaces().flat_map(|surface| surface.uv_sets.iter().copied()))?;
    write_buffer(out, surfaces().map(|surface| surface.tangents))
}

fn write_buffer<'a, const N: usize>(
    out: &mut impl Write,
    mut parts: impl Iterator<Item = &'a [[f32; N]]> + Clone,
) -> io::Result<()> {
    write_count(out, parts.clone().map(<[_]>::len).sum())?;
    parts.try_for_each(|part| write_each(out, part, Vector::new))
}

fn write_count(out: &mut impl Write, count: usize) -> io::Result<()> {
    out.write_all(records::count(count).as_bytes())
}

/// Converts a batch at a time, which is several times faster than a write for each element.
fn write_each<T: Copy, Stored: FromZeros + IntoBytes + Immutable + Copy>(
    out: &mut impl Write,
    values: &[T],
    store: impl Fn(T) -> Stored,
) -> io::Result<()> {
    let mut batch = [Stored::new_zeroed(); 64];
    for values in values.chunks(batch.len()) {
        for (stored, &value) in batch.iter_mut().zip(values) {
            *stored = store(value);
        }
        out.write_all(batch[..values.len()].as_bytes())?;
    }
    Ok(())
}

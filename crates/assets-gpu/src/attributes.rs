//! What a mesh has beyond [`Vertex`](crate::Vertex), laid out in one run of bytes.
//!
//! Colours, further UV sets and influences each cover all of the mesh's vertices, so that they can
//! be vertex buffers. Morph targets cover only the surfaces that they move.

use std::ops::Range;

use lysa_assets_format::model::{Element, Stream, Surface};
use zerocopy::{Immutable, IntoBytes};

use crate::error::{Error, ErrorKind, Result};
use crate::vertex::Influence;

/// Twice what a device has vertex buffers for. One small surface could otherwise make all the
/// others of its mesh grow without bound.
const MAX_SETS: usize = 16;

/// Where one surface's part of a morph target lies in its mesh's attributes, counted in `f32`s.
/// Each part has three for each of the surface's vertices; `None` adds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MorphOffsets {
    /// Added to the positions.
    pub positions: Option<u32>,
    /// Added to the normals.
    pub normals: Option<u32>,
    /// Added to the tangents' `xyz`.
    pub tangents: Option<u32>,
}

/// Byte ranges, in the order in which they lie.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub colors: Option<Range<u64>>,
    /// From set 1 on.
    pub uv_sets: Vec<Range<u64>>,
    pub influences: Vec<Range<u64>>,
    /// For each surface.
    pub targets: Vec<Vec<MorphOffsets>>,
    pub len: u64,
}

impl Layout {
    pub fn of(surfaces: &[Surface<'_>]) -> Result<Self> {
        let most = |count: fn(&Surface<'_>) -> usize| surfaces.iter().map(count).max().unwrap_or(0);
        let (uv_sets, influences) = (most(|s| s.uv_sets.len()), most(|s| s.influences.len()));
        if uv_sets.max(influences) > MAX_SETS {
            let cause = format!("it has over {MAX_SETS} sets of UVs or of joints");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        let vertices: usize = surfaces.iter().map(|surface| surface.positions.len()).sum();
        let mut len = 0;
        let mut claim = |count: usize, size: usize| {
            let start = len;
            len += count as u64 * size as u64;
            start..len
        };
        let colors = (most(|s| s.colors.len()) > 0).then(|| claim(vertices, size_of::<[f32; 4]>()));
        let uv_sets = (1..uv_sets).map(|_| claim(vertices, size_of::<[f32; 2]>())).collect();
        let influences = (0..influences).map(|_| claim(vertices, size_of::<Influence>())).collect();
        let mut offset = |part: Stream<'_, [f32; 3]>| {
            (!part.is_empty()).then(|| (claim(part.len(), size_of::<[f32; 3]>()).start / 4) as u32)
        };
        let targets = surfaces.iter().map(|surface| {
            let targets = surface.targets.iter().map(|target| MorphOffsets {
                positions: offset(target.positions),
                normals: offset(target.normals),
                tangents: offset(target.tangents),
            });
            targets.collect()
        });
        let targets = targets.collect();
        Ok(Self { colors, uv_sets, influences, targets, len })
    }

    pub fn write(&self, surfaces: &[Surface<'_>], write: &mut impl FnMut(&[u8])) {
        for surface in surfaces.iter().filter(|_| self.colors.is_some()) {
            padded(surface.colors, surface, [1.0; 4], write);
        }
        for set in 1..=self.uv_sets.len() {
            for surface in surfaces {
                padded(
                    surface.uv_sets.iter().nth(set).unwrap_or_default(),
                    surface,
                    [0.0; 2],
                    write,
                );
            }
        }
        for set in 0..self.influences.len() {
            surfaces.iter().for_each(|surface| influences(surface, set, write));
        }
        for target in surfaces.iter().flat_map(|surface| &surface.targets) {
            for part in [target.positions, target.normals, target.tangents] {
                part.for_each_batch(|batch| write(batch.as_bytes()));
            }
        }
    }
}

/// Writes `stream`, and then `filler` for each vertex that it lacks.
fn padded<T: Element>(
    stream: Stream<'_, T>,
    surface: &Surface<'_>,
    filler: T,
    write: &mut impl FnMut(&[u8]),
) {
    stream.for_each_batch(|batch| write(batch.as_bytes()));
    repeat(filler, surface.positions.len().saturating_sub(stream.len()), write);
}

fn repeat<T: IntoBytes + Immutable + Copy>(value: T, count: usize, write: &mut impl FnMut(&[u8])) {
    let batch = [value; 64];
    (0..count).step_by(64).for_each(|done| write(batch[..(count - done).min(64)].as_bytes()));
}

fn influences(surface: &Surface<'_>, set: usize, write: &mut impl FnMut(&[u8])) {
    let Some(set) = surface.influences.iter().nth(set) else {
        return repeat(Influence::default(), surface.positions.len(), write);
    };
    let (mut batch, mut joints) = (Vec::new(), set.joints.iter());
    set.weights.for_each_batch(|weights| {
        batch.clear();
        let pairs = weights.iter().zip(&mut joints);
        batch.extend(pairs.map(|(&weights, joints)| Influence { joints, weights }));
        write(batch.as_bytes());
    });
}

//! Geometry.

use std::ffi::c_char;
use std::ptr;

use lysa_assets_format::model::{Element, Mesh, Stream, Surface};

use super::values::{array_of, copy_of, index};
use crate::owner::LysaOwner;
use crate::status::{Failure, LysaStatus, Result};

/// Geometry that nodes can share.
#[repr(C)]
pub struct LysaMesh {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// In drawing order.
    pub surfaces: *const LysaSurface,
    /// The length of `surfaces`.
    pub surface_count: usize,
    /// Each morph target's default weight.
    pub weights: *const f32,
    /// Each morph target's name, or "".
    pub target_names: *const *const c_char,
    /// The length of `weights` and of `target_names`.
    pub target_count: usize,
}

/// An indexed triangle list with one material. Each attribute is null, or a tight and aligned array
/// with an element for each vertex.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LysaSurface {
    /// An index into the model's materials, or `LYSA_NONE` for glTF's default material.
    pub material: u32,
    /// Three for each triangle. All are below `vertex_count`.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// The elements in each attribute.
    pub vertex_count: usize,
    /// x, y, z in the mesh's space, before morphing and skinning.
    pub positions: *const f32,
    /// x, y, z. Without them the surface is shaded flat.
    pub normals: *const f32,
    /// x, y, z, w. The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangents: *const f32,
    /// Linear r, g, b, a, which multiply the base colour.
    pub colors: *const f32,
    /// An attribute of u, v for each set.
    pub uv_sets: *const *const f32,
    /// The length of `uv_sets`.
    pub uv_set_count: usize,
    /// The joints that move each vertex, in sets of four. Its weights add up to 1 over all sets.
    pub influences: *const LysaInfluences,
    /// The length of `influences`.
    pub influence_count: usize,
    /// In the order of the mesh's weights.
    pub targets: *const LysaMorphTarget,
    /// The length of `targets`, which is at most the mesh's `target_count`.
    pub target_count: usize,
}

/// Four joints for each vertex.
#[repr(C)]
pub struct LysaInfluences {
    /// Four indices a vertex, below the `joint_count` of the skin of any node that has the mesh.
    pub joints: *const u16,
    /// Four a vertex.
    pub weights: *const f32,
}

/// What a morph target adds to each vertex at weight 1, as x, y, z. Null adds nothing.
#[repr(C)]
pub struct LysaMorphTarget {
    /// Added to the positions.
    pub positions: *const f32,
    /// Added to the normals.
    pub normals: *const f32,
    /// Added to the tangents' x, y, z.
    pub tangents: *const f32,
}

/// The most attributes of a mesh that must be padded. A few bytes of a file could otherwise ask for
/// a long array each.
const MAX_PADDED_SETS: usize = 16;

impl LysaMesh {
    pub(super) fn new(owner: &mut LysaOwner, mesh: &Mesh<'_>) -> Result<Self> {
        let names = mesh.target_names.iter().chain(std::iter::repeat("")).take(mesh.weights.len());
        let surfaces = surfaces(owner, &mesh.surfaces.to_vec())?;
        Ok(Self {
            name: owner.text(mesh.name),
            extras: owner.text(mesh.extras),
            surface_count: surfaces.len(),
            surfaces: owner.array(surfaces),
            weights: owner.array(&mesh.weights),
            target_names: owner.table(names, LysaOwner::text),
            target_count: mesh.weights.len(),
        })
    }
}

fn surfaces(owner: &mut LysaOwner, surfaces: &[Surface<'_>]) -> Result<Vec<LysaSurface>> {
    // In another writer's file, indices may reach into the mesh's other surfaces. All of them then
    // get all of its vertices.
    let shared = surfaces.iter().any(reaches_outside).then(|| vertices(owner, surfaces));
    let (shared, mut first) = (shared.transpose()?, 0_u32);
    let described = surfaces.iter().map(|surface| {
        let (vertices, indices) = match shared {
            Some(all) => (all, owner.array(surface.indices.iter().map(|i| i.wrapping_add(first)))),
            None => {
                (vertices(owner, std::slice::from_ref(surface))?, array_of(owner, surface.indices))
            }
        };
        first += surface.positions.len() as u32;
        let (material, index_count) = (index(surface.material), surface.indices.len());
        Ok(LysaSurface { material, indices, index_count, ..vertices })
    });
    described.collect()
}

fn reaches_outside(surface: &Surface<'_>) -> bool {
    let mut largest = None;
    surface.indices.for_each_batch(|batch| largest = largest.max(batch.iter().copied().max()));
    largest.is_some_and(|largest| largest as usize >= surface.positions.len())
}

/// A surface without indices that has the vertices of all `parts`, back to back.
fn vertices(owner: &mut LysaOwner, parts: &[Surface<'_>]) -> Result<LysaSurface> {
    let uv_sets: Vec<_> = parts.iter().map(|part| part.uv_sets.to_vec()).collect();
    let influences: Vec<_> = parts.iter().map(|part| part.influences.to_vec()).collect();
    let targets: Vec<_> = parts.iter().map(|part| part.targets.to_vec()).collect();
    let (uv_set_count, influence_count) = (longest(&uv_sets), longest(&influences));
    let (target_count, lens) = (longest(&targets), parts.iter().map(|part| part.positions.len()));
    let lens = &lens.collect::<Vec<_>>();

    let is_short = |set: &Stream<'_, _>| !set.is_empty() && set.len() != lens[0];
    let is_padded = parts.len() > 1 || uv_sets.iter().flatten().any(is_short);
    if is_padded && uv_set_count + influence_count + target_count > MAX_PADDED_SETS {
        let cause =
            format_args!("its attributes are uneven, and it has over {MAX_PADDED_SETS} sets");
        return Err(Failure::new(LysaStatus::Unsupported, cause));
    }
    Ok(LysaSurface {
        vertex_count: lens.iter().sum(),
        positions: joined(owner, lens, [0.0; 3], |part| parts[part].positions).cast(),
        normals: joined(owner, lens, [0.0; 3], |part| parts[part].normals).cast(),
        tangents: joined(owner, lens, [0.0; 4], |part| parts[part].tangents).cast(),
        colors: joined(owner, lens, [1.0; 4], |part| parts[part].colors).cast(),
        uv_sets: owner.table(0..uv_set_count, |owner, set| {
            joined(owner, lens, [0.0; 2], |part| nth(&uv_sets[part], set)).cast()
        }),
        uv_set_count,
        influences: owner.table(0..influence_count, |owner, set| LysaInfluences {
            joints: joined(owner, lens, [0; 4], |part| nth(&influences[part], set).joints).cast(),
            weights: joined(owner, lens, [0.0; 4], |part| nth(&influences[part], set).weights)
                .cast(),
        }),
        influence_count,
        targets: owner.table(0..target_count, |owner, number| {
            let target = |part: usize| nth(&targets[part], number);
            LysaMorphTarget {
                positions: joined(owner, lens, [0.0; 3], |part| target(part).positions).cast(),
                normals: joined(owner, lens, [0.0; 3], |part| target(part).normals).cast(),
                tangents: joined(owner, lens, [0.0; 3], |part| target(part).tangents).cast(),
            }
        }),
        target_count,
        ..LysaSurface::default()
    })
}

/// One attribute of several parts, with `filler` wherever a part has less than its length.
fn joined<'a, T: Element>(
    owner: &mut LysaOwner,
    lens: &[usize],
    filler: T,
    stream: impl Fn(usize) -> Stream<'a, T>,
) -> *const T {
    if (0..lens.len()).all(|part| stream(part).is_empty()) {
        return ptr::null();
    }
    if lens == [stream(0).len()] {
        return array_of(owner, stream(0));
    }
    owner.array(lens.iter().enumerate().flat_map(|(part, &len)| {
        copy_of(stream(part)).into_iter().chain(std::iter::repeat(filler)).take(len)
    }))
}

fn longest<T>(lists: &[Vec<T>]) -> usize {
    lists.iter().map(Vec::len).max().unwrap_or(0)
}

fn nth<T: Copy + Default>(list: &[T], index: usize) -> T {
    list.get(index).copied().unwrap_or_default()
}

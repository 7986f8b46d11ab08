//! Meshes.

use std::{iter, slice};

use glam::Vec3;
use lysa_assets_format::CullMode;
use lysa_assets_format::model::{Element, Material, Mesh, MorphTarget, Stream, Surface};
use serde_json::{Value, json};

use super::buffer::{Buffer, Usage};
use super::json::{Object, numbers};

/// As many as the importer reads. A slot that asks for a later one gets no stand-in.
const MAX_UV_SETS: u32 = 32;

/// `None` for a mesh without triangles, which glTF cannot hold.
pub(super) fn mesh(
    of: &Mesh<'_>,
    materials: &[Material<'_>],
    buffer: &mut Buffer,
) -> Option<Value> {
    let surfaces = of.surfaces.to_vec();
    let material_of = |surface: &Surface<'_>| surface.material.map(|index| &materials[index]);
    let (mut primitives, mut first_vertex, mut pooled) = (Vec::new(), 0_u32, None);
    for surface in &surfaces {
        let (count, base) = (surface.positions.len(), first_vertex);
        first_vertex = first_vertex.wrapping_add(count as u32);
        if surface.indices.len() < 3 {
            continue;
        }
        let mut describe = |owners: &[Surface<'_>]| {
            let uv_sets = owners.iter().map(|owner| uv_sets_of(owner, material_of(owner))).max();
            let count = owners.iter().map(|owner| owner.positions.len()).sum();
            Vertices { owners, count, buffer }.describe(uv_sets.unwrap_or(0), of.weights.len())
        };
        // Another writer's surface may use the vertices of its neighbours.
        let (vertices, base) = match surface.indices.iter().all(|index| (index as usize) < count) {
            true => (describe(slice::from_ref(surface)), 0),
            false => (pooled.get_or_insert_with(|| describe(&surfaces)).clone(), base),
        };
        let indices = indices(surface, base, material_of(surface), buffer);
        let primitive = vertices.with("indices", indices).with("material", surface.material);
        primitives.push(Value::from(primitive));
    }
    if primitives.is_empty() {
        return None;
    }
    // Custom properties that came from glTF hold the names already.
    let names = json!({ "targetNames": of.target_names.to_vec() }).to_string();
    let has_only_names = of.extras.is_empty() && !of.target_names.is_empty();
    let mesh = Object::labelled(of.name, if has_only_names { &names } else { of.extras });
    Some(mesh.with("weights", numbers(of.weights.iter())).with("primitives", primitives).into())
}

fn indices(of: &Surface<'_>, base: u32, material: Option<&Material<'_>>, to: &mut Buffer) -> usize {
    let mut indices: Vec<u32> = of.indices.iter().map(|i| i.wrapping_add(base)).collect();
    indices.truncate(indices.len() / 3 * 3);
    // glTF can only cull the back.
    if material.is_some_and(|material| material.cull_mode == CullMode::Front) {
        indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }
    // The largest number of each size restarts a strip, and is forbidden.
    if indices.iter().all(|&index| index < u16::MAX.into()) {
        to.accessor(Usage::Indices, indices.into_iter().map(|index| [index as u16]))
    } else {
        to.accessor(Usage::Indices, indices.into_iter().map(|index| [index]))
    }
}

/// The vertices of some surfaces, end to end.
struct Vertices<'a, 'file> {
    owners: &'a [Surface<'file>],
    count: usize,
    buffer: &'a mut Buffer,
}

impl<'file> Vertices<'_, 'file> {
    /// A primitive with its attributes and morph targets.
    fn describe(mut self, uv_sets: usize, targets: usize) -> Object {
        let stored = self.owners[0].targets.iter().chain(iter::repeat(MorphTarget::default()));
        let targets: Vec<Value> = stored.take(targets).map(|target| self.target(target)).collect();
        Object::default().with("targets", targets).with("attributes", self.attributes(uv_sets))
    }

    fn attributes(&mut self, uv_sets: usize) -> Object {
        let normal = |normal| unit(normal, Vec3::Z);
        let tangent = |[x, y, z, w]: [f32; 4]| {
            let [x, y, z] = unit([x, y, z], Vec3::X);
            [x, y, z, 1_f32.copysign(w)]
        };
        let mut all = Object::default()
            .with("POSITION", self.write(Usage::Positions, |s| Some(s.positions), |v| v))
            .with("NORMAL", self.write(Usage::Attribute, |s| Some(s.normals), normal))
            .with("TANGENT", self.write(Usage::Attribute, |s| Some(s.tangents), tangent))
            .with("COLOR_0", self.write(Usage::Attribute, |s| Some(s.colors), |v| v));

        for set in 0..uv_sets {
            let uvs = self.write(Usage::Attribute, |s| s.uv_sets.iter().nth(set), |v| v);
            let uvs = uvs.unwrap_or_else(|| self.buffer.zeros::<2>(Usage::Attribute, self.count));
            all = all.with(&format!("TEXCOORD_{set}"), uvs);
        }
        let influences = self.owners[0].influences.iter();
        let whole =
            influences.filter(|set| [set.joints.len(), set.weights.len()] == [self.count; 2]);
        for (set, influences) in whole.enumerate() {
            let joints = self.buffer.accessor(Usage::Attribute, influences.joints.iter());
            let weights = self.buffer.accessor(Usage::Attribute, influences.weights.iter());
            all =
                all.with(&format!("JOINTS_{set}"), joints).with(&format!("WEIGHTS_{set}"), weights);
        }
        all
    }

    /// Each target gets positions, as one may not be empty.
    fn target(&mut self, of: MorphTarget<'file>) -> Value {
        let (owner, MorphTarget { positions, normals, tangents }) = (&self.owners[0], of);
        let normals = Some(normals).filter(|_| !owner.normals.is_empty());
        let tangents = Some(tangents).filter(|_| !owner.tangents.is_empty());
        let positions = self.write(Usage::Positions, |_| Some(positions), |v| v);
        let positions =
            positions.unwrap_or_else(|| self.buffer.zeros::<3>(Usage::Positions, self.count));
        Object::default()
            .with("POSITION", positions)
            .with("NORMAL", self.write(Usage::Attribute, |_| normals, |v| v))
            .with("TANGENT", self.write(Usage::Attribute, |_| tangents, |v| v))
            .into()
    }

    /// The accessor of an attribute, if every vertex has it.
    fn write<const N: usize>(
        &mut self,
        usage: Usage,
        stream_of: impl Fn(&Surface<'file>) -> Option<Stream<'file, [f32; N]>>,
        fit: impl Fn([f32; N]) -> [f32; N],
    ) -> Option<usize>
    where
        [f32; N]: Element,
    {
        let streams: Vec<_> = self.owners.iter().map(stream_of).collect::<Option<_>>()?;
        let is_whole = streams.iter().map(|stream| stream.len()).sum::<usize>() == self.count;
        let values = streams.iter().flat_map(|stream| stream.iter()).map(fit);
        is_whole.then(|| self.buffer.accessor(usage, values))
    }
}

/// glTF allows no gap among the sets, and no slot without its set.
fn uv_sets_of(surface: &Surface<'_>, material: Option<&Material<'_>>) -> usize {
    let held = surface.uv_sets.iter().enumerate().filter(|(_, uvs)| !uvs.is_empty()).last();
    held.map_or(0, |(last, _)| last + 1).max(material.map_or(0, uv_sets_used))
}

fn uv_sets_used(material: &Material<'_>) -> usize {
    let extended = material.extensions.iter().flat_map(|extension| extension.slots.to_vec());
    let slots = material.slots().into_iter().chain(extended.map(|named| named.slot));
    let used = slots.filter(|slot| slot.texture.is_some() && slot.uv_set < MAX_UV_SETS);
    used.map(|slot| slot.uv_set as usize + 1).max().unwrap_or(0)
}

/// A direction that is already of unit length keeps its bits.
fn unit(direction: [f32; 3], fallback: Vec3) -> [f32; 3] {
    let direction = Vec3::from(direction);
    if direction.is_normalized() { direction } else { direction.normalize_or(fallback) }.into()
}

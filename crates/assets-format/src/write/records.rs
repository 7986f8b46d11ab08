//! Turns a checked scene into the records at the start of the file.

use alloc::vec::Vec;

use zerocopy::{FromZeros, Immutable, IntoBytes};

use super::scene::{Clip, Mesh, Node, Scene};
use crate::keys::KeyRule;
use crate::raw::{self, U32, Vector};
use crate::tag::Tag;
use crate::{Material, Slot, Texture};

pub fn all(scene: &Scene<'_>, image_table: &[u8], has_tail: bool) -> Vec<u8> {
    let mut body = image_table.to_vec();
    scene.textures.iter().for_each(|texture| push(&mut body, &self::texture(texture)));
    scene.materials.iter().for_each(|material| push(&mut body, &self::material(material)));
    let mut used = Used::default();
    scene.meshes.iter().for_each(|mesh| push_mesh(&mut body, mesh, &mut used));
    scene.nodes.iter().for_each(|node| push_node(&mut body, node));
    scene.clips.iter().for_each(|clip| push_clip(&mut body, clip));

    let header = raw::Header {
        magic: raw::MAGIC,
        has_tail: has_tail.into(),
        pad0: 0,
        version: raw::VERSION.into(),
        image_count: count(scene.images.len()),
        texture_count: count(scene.textures.len()),
        material_count: count(scene.materials.len()),
        mesh_count: count(scene.meshes.len()),
        node_count: count(scene.nodes.len()),
        clip_count: count(scene.clips.len()),
        tag: Tag { key_rule: KeyRule::default(), row_pitch: scene.row_pitch }.to_bytes(),
        headers_size: ((size_of::<raw::Header>() + body.len()) as u64).into(),
    };
    [header.as_bytes(), &body].concat()
}

pub fn count(count: usize) -> U32 {
    U32::new(count as u32)
}

fn optional(index: Option<usize>) -> U32 {
    index.map_or(raw::NONE.into(), count)
}

pub fn name(text: &str) -> raw::Name {
    raw::Name::new(text).expect("names are checked first")
}

fn push(bytes: &mut Vec<u8>, record: &(impl IntoBytes + Immutable)) {
    bytes.extend_from_slice(record.as_bytes());
}

fn texture(texture: &Texture) -> raw::Texture {
    raw::Texture {
        image: optional(texture.image),
        min_filter: U32::new(texture.min_filter as u32),
        mag_filter: U32::new(texture.mag_filter as u32),
        address_u: U32::new(texture.address_u as u32),
        address_v: U32::new(texture.address_v as u32),
    }
}

fn slot(slot: &Slot) -> raw::Slot {
    let [u, v, [x, y]] = slot.transform;
    raw::Slot {
        texture: optional(slot.texture),
        uv_set: slot.uv_set.into(),
        pad0: [0; _],
        transform: [Vector::new(u), Vector::new(v), Vector::new([x, y, 1.0])],
    }
}

fn material(material: &Material<'_>) -> raw::Material {
    raw::Material {
        name: name(material.name),
        cull_mode: U32::new(material.cull_mode as u32),
        transparency: U32::new(material.transparency as u32),
        alpha_scissor: material.alpha_scissor.into(),
        albedo: Vector::new(material.albedo),
        albedo_slot: slot(&material.albedo_slot),
        metallic: material.metallic.into(),
        metallic_slot: slot(&material.metallic_slot),
        roughness: material.roughness.into(),
        roughness_slot: slot(&material.roughness_slot),
        emissive: Vector::new(material.emissive),
        emissive_strength: material.emissive_strength.into(),
        emissive_slot: slot(&material.emissive_slot),
        normal_slot: slot(&material.normal_slot),
        normal_scale: material.normal_scale.into(),
        ..FromZeros::new_zeroed()
    }
}

/// How many elements of each buffer earlier surfaces took.
#[derive(Default)]
struct Used {
    indices: usize,
    positions: usize,
    normals: usize,
    uvs: usize,
    tangents: usize,
}

fn claim<T>(used: &mut usize, elements: &[T]) -> raw::Range {
    let first = count(*used);
    *used += elements.len();
    raw::Range { first, count: count(elements.len()) }
}

fn push_mesh(bytes: &mut Vec<u8>, mesh: &Mesh<'_>, used: &mut Used) {
    push(bytes, &raw::Mesh { name: name(mesh.name), surface_count: count(mesh.surfaces.len()) });
    for surface in &mesh.surfaces {
        let record = raw::Surface {
            material: optional(surface.material),
            indices: claim(&mut used.indices, surface.indices),
            positions: claim(&mut used.positions, surface.positions),
            normals: claim(&mut used.normals, surface.normals),
            tangents: claim(&mut used.tangents, surface.tangents),
            uv_set_count: count(surface.uv_sets.len()),
        };
        push(bytes, &record);
        surface.uv_sets.iter().for_each(|set| push(bytes, &claim(&mut used.uvs, set)));
    }
}

fn push_node(bytes: &mut Vec<u8>, node: &Node<'_>) {
    let record = raw::Node {
        name: name(node.name),
        mesh: optional(node.mesh),
        transform: node.transform.map(Vector::new),
        child_count: count(node.children.len()),
        ..FromZeros::new_zeroed()
    };
    push(bytes, &record);
    node.children.iter().for_each(|&child| push(bytes, &count(child)));
}

fn push_clip(bytes: &mut Vec<u8>, clip: &Clip<'_>) {
    push(bytes, &raw::Clip { name: name(clip.name), track_count: count(clip.tracks.len()) });
    for track in &clip.tracks {
        let record = raw::Track {
            node: count(track.node),
            kind: U32::new(track.kind as u32),
            interpolation: U32::new(track.interpolation as u32),
            key_count: count(track.keys.len()),
        };
        push(bytes, &record);
    }
}

//! What must hold between the whole model's records. The reader and the writer both ask.

use super::clip::{Clip, Keys, Track};
use super::list::{List, Record};
use super::material::Material;
use super::mesh::{Mesh, Surface};
use super::node::Node;
use super::stored_tracks::StoredTracks;
use super::tables::Model;
use super::wire::{Elements, Encode, Sink};
use crate::cursor::sharing_limit;
use crate::error::Result;
use crate::{ErrorKind, ParseError};

/// Checks every reference and count, without reading bulk data. Gives the bytes of all clips' keys.
pub fn tables<I>(model: &Model<'_, I>, image_count: usize) -> Result<u64> {
    each("texture", &model.textures, |at, texture| {
        at.exists(texture.image, image_count, "its image does not exist")
    })?;
    each("material", &model.materials, |at, record| material(at, &record, model.textures.len()))?;
    each("mesh", &model.meshes, |_, record| mesh(&record, model.materials.len()))?;
    each("node", &model.nodes, |at, record| node(at, &record, model))?;
    each("skin", &model.skins, |at, skin| {
        let cause = "a joint's node does not exist";
        skin.joints.iter().try_for_each(|j| at.exists(Some(j.node), model.nodes.len(), cause))
    })?;
    let mut key_bytes = 0_u64;
    each("clip", &model.clips, |_, clip| {
        key_bytes = key_bytes.saturating_add(tracks(&clip, model.nodes.len())?);
        Ok(())
    })?;
    Ok(key_bytes)
}

/// Streams and images may overlap, but not so that a small file asks for work without bound.
pub fn sharing(
    model: &Model<'_>,
    key_bytes: u64,
    file_len: usize,
) -> core::result::Result<(), &'static str> {
    struct Used(u64);

    impl Sink<'_> for Used {
        fn bytes(&mut self, _: &[u8]) {}
        fn stream(&mut self, _: &'static str, elements: Elements<'_>) {
            self.0 = self.0.saturating_add(elements.len as u64 * u64::from(elements.size));
        }
    }

    let pixels = model.images.iter().map(|image| image.data().len() as u64);
    let mut used = Used(pixels.fold(key_bytes, u64::saturating_add));
    model.meshes.encode("", &mut used);
    if used.0 > sharing_limit(file_len as u64) {
        return Err("the whole model uses over 64 times as many bytes as the file has");
    }
    Ok(())
}

/// Where a record lies.
#[derive(Clone, Copy)]
pub struct At(usize);

impl At {
    pub fn error(self, kind: ErrorKind, cause: &'static str) -> ParseError {
        ParseError::new(kind, self.0, cause)
    }

    pub fn require(self, holds: bool, kind: ErrorKind, cause: &'static str) -> Result<()> {
        holds.then_some(()).ok_or(self.error(kind, cause))
    }

    fn exists(self, index: Option<usize>, count: usize, cause: &'static str) -> Result<()> {
        match index.filter(|&index| index >= count) {
            Some(index) => Err(self.error(ErrorKind::BadReference, cause).found(index as u64)),
            None => Ok(()),
        }
    }
}

pub fn each<'a, T: Record<'a>>(
    kind: &'static str,
    list: &List<'a, T>,
    mut check: impl FnMut(At, T) -> Result<()>,
) -> Result<()> {
    list.located().enumerate().try_for_each(|(index, (offset, record))| {
        check(At(offset), record).map_err(|error| error.within(kind, index))
    })
}

fn material(at: At, material: &Material<'_>, textures: usize) -> Result<()> {
    let extended = material.extensions.iter().flat_map(|extension| extension.slots);
    (material.slots().into_iter().chain(extended.map(|named| named.slot)))
        .try_for_each(|slot| at.exists(slot.texture, textures, "its texture does not exist"))
}

fn mesh(mesh: &Mesh<'_>, materials: usize) -> Result<()> {
    let mut vertices = 0;
    each("surface", &mesh.surfaces, |at, surface| {
        let require = |holds, cause| at.require(holds, ErrorKind::BadRange, cause);
        at.exists(surface.material, materials, "a surface's material does not exist")?;
        vertices += surface.positions.len() as u64;
        require(vertices <= u32::MAX.into(), "it has more vertices than an index can name")?;
        require(
            surface.indices.len().is_multiple_of(3),
            "a surface's indices are not whole triangles",
        )?;
        require(
            surface.targets.len() <= mesh.weights.len(),
            "a surface has more morph targets than the mesh has weights",
        )?;
        require(attributes_agree(&surface), "a surface's attributes differ in length")
    })
}

fn attributes_agree(surface: &Surface<'_>) -> bool {
    let Surface { positions, normals, tangents, colors, uv_sets, influences, targets, .. } =
        surface;
    let morphed =
        targets.iter().flat_map(|t| [t.positions, t.normals, t.tangents].map(|s| s.len()));
    let mut optional = [normals.len(), tangents.len(), colors.len()]
        .into_iter()
        .chain(uv_sets.iter().map(|set| set.len()))
        .chain(morphed);
    optional.all(|len| len == 0 || len == positions.len())
        && influences
            .iter()
            .all(|set| [set.joints.len(), set.weights.len()] == [positions.len(); 2])
}

fn node<I>(at: At, node: &Node<'_>, model: &Model<'_, I>) -> Result<()> {
    at.exists(node.mesh, model.meshes.len(), "its mesh does not exist")?;
    at.exists(node.skin, model.skins.len(), "its skin does not exist")?;
    at.exists(node.light, model.lights.len(), "its light does not exist")?;
    at.exists(node.camera, model.cameras.len(), "its camera does not exist")?;
    let cause = "one of its children does not exist";
    node.children.iter().try_for_each(|child| at.exists(Some(child), model.nodes.len(), cause))
}

/// Gives the bytes of their keys.
fn tracks(clip: &Clip<'_>, nodes: usize) -> Result<u64> {
    let mut key_bytes = 0_u64;
    let Some(stored) = StoredTracks::of(&clip.tracks) else {
        each("track", &clip.tracks, |at, record| {
            track(at, &record, nodes).map(|bytes| key_bytes = key_bytes.saturating_add(bytes))
        })?;
        return Ok(key_bytes);
    };
    for (index, record) in stored.records.iter().enumerate() {
        let bytes = if record.is_surely_sound(nodes, stored.file().len()) {
            record.key_bytes()
        } else {
            let (offset, record) = stored.decode(index)?;
            track(At(offset), &record, nodes)?
        };
        key_bytes = key_bytes.saturating_add(bytes);
    }
    Ok(key_bytes)
}

/// Gives the bytes of its keys.
fn track(at: At, track: &Track<'_>, nodes: usize) -> Result<u64> {
    at.exists(Some(track.node), nodes, "a track's node does not exist")?;
    let require = |holds, cause| at.require(holds, ErrorKind::BadTrack, cause);
    require(!track.times.is_empty(), "a track has no keys")?;
    let values = track.value_count();
    let agree = match track.keys {
        Keys::Translation(keys) | Keys::Scale(keys) => keys.len() == values,
        Keys::Rotation(keys) => keys.len() == values,
        Keys::Weights(keys) => !keys.is_empty() && keys.len().is_multiple_of(values),
    };
    require(agree, "a track's keys do not agree with its times")?;
    require(!track.relative || values == track.times.len(), "a cubic track is relative")?;
    Ok(4 * (track.times.len() as u64 + track.number_count()))
}

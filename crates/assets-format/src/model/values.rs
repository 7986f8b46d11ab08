//! The checks of a model that need memory or a pass over its bulk data.

use alloc::vec::Vec;

use super::check::{At, each};
use super::list::List;
use super::mesh::Mesh;
use super::tables::Model;
use crate::error::Result;
use crate::forest::Forest;
use crate::{ErrorKind, ParseError, keys};

/// The most morph weights that all nodes together may have, each of which a pose holds.
const MAX_WEIGHTS: usize = 1 << 24;

/// Checks indices, joints and the node tree, in linear time. The tables must be checked.
pub fn check<I>(model: &Model<'_, I>) -> Result<Forest> {
    let mut needs = Vec::with_capacity(model.meshes.len());
    each("mesh", &model.meshes, |at, mesh| {
        if let Some(index) = stray_index(&mesh) {
            let cause = "an index names a vertex that it does not have";
            return Err(at.error(ErrorKind::BadIndex, cause).found(index));
        }
        needs.push((joints_needed(&mesh), mesh.weights.len()));
        Ok(())
    })?;

    let joint_counts: Vec<_> = model.skins.iter().map(|skin| skin.joints.len()).collect();
    let (mut children, mut all_weights) = (Vec::<(usize, List<'_, usize>)>::new(), 0_usize);
    for (index, (offset, node)) in model.nodes.located().enumerate() {
        let fault = |kind, cause| Err(ParseError::new(kind, offset, cause).within("node", index));
        let (joints, weights) = node.mesh.map_or((0, 0), |mesh| needs[mesh]);
        if node.skin.is_some_and(|skin| joint_counts[skin] < joints) {
            return fault(
                ErrorKind::BadIndex,
                "its mesh names a joint that its skin does not have",
            );
        }
        all_weights = all_weights.saturating_add(weights);
        if all_weights > MAX_WEIGHTS {
            return fault(
                ErrorKind::LimitExceeded,
                "the nodes have over 2^24 morph weights in all",
            );
        }
        children.push((offset, node.children));
    }
    let forest =
        Forest::new(children.len(), |node| children[node].1.iter()).map_err(|(node, cause)| {
            ParseError::new(ErrorKind::BadHierarchy, children[node].0, cause).within("node", node)
        })?;

    Ok(forest)
}

#[inline]
pub fn check_times(at: At, times: &[f32]) -> Result<()> {
    let cause = "a track's times are not finite and in order";
    at.require(keys::in_order(times), ErrorKind::BadTrack, cause)
}

/// An index, counted from the mesh's first vertex, that is past its last.
fn stray_index(mesh: &Mesh<'_>) -> Option<u32> {
    let (mut first, count) = (0_u32, mesh.vertex_count());
    mesh.surfaces.iter().find_map(|surface| {
        let mut largest = 0;
        surface.indices.for_each_batch(|batch| {
            // A fold without an early exit is vectorised.
            largest = batch.iter().fold(largest, |most, index| index.wrapping_add(first).max(most));
        });
        first = first.wrapping_add(surface.positions.len() as u32);
        (!surface.indices.is_empty() && u64::from(largest) >= count).then_some(largest)
    })
}

fn joints_needed(mesh: &Mesh<'_>) -> usize {
    let mut needed = 0;
    for set in mesh.surfaces.iter().flat_map(|surface| surface.influences) {
        set.joints.for_each_batch(|batch| {
            let largest = batch.as_flattened().iter().fold(0, |most, &joint| joint.max(most));
            needed = needed.max(usize::from(largest) + 1);
        });
    }
    needed
}

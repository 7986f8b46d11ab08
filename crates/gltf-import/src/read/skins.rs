//! Skins.

use glam::Mat4;

use super::finite;
use super::subset::Subset;
use super::tree::Tree;
use crate::data::{Accessor, Rows, Views};
use crate::error::{Result, invalid};
use crate::notes::Notes;
use crate::scene::{Joint, Mesh, Node, Skin};

pub(super) fn read(
    views: &Views<'_>,
    tree: &Tree,
    used: &Subset,
    notes: &Notes,
) -> Result<Vec<Skin>> {
    used.iter().map(|index| skin(views, tree, index, notes)).collect()
}

fn skin(views: &Views<'_>, tree: &Tree, index: usize, notes: &Notes) -> Result<Skin> {
    let json = &views.root.skins[index];
    let at = format_args!("skins[{index}].inverseBindMatrices");
    let count = json.joints.len();
    let accessor = json.inverse_bind_matrices.map(|index| Accessor::new(views, index.value()));
    let mut inverse_binds = match accessor.transpose()? {
        Some(accessor) if accessor.count < count => {
            let cause = format!("it has {} matrices for {count} joints", accessor.count);
            return Err(invalid(at, cause));
        }
        Some(accessor) => accessor.floats(&Rows::All, at)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    inverse_binds.truncate(count);
    // The joint is taken to have been bound where it stands.
    let bound_at_rest = |joint: usize| {
        let world = Mat4::from_cols_array_2d(&tree.worlds[json.joints[joint].value()]);
        world.try_inverse().filter(Mat4::is_finite).unwrap_or(Mat4::IDENTITY).to_cols_array()
    };
    finite::replace(&mut inverse_binds, bound_at_rest, at, notes);
    let joints = json.joints.iter().zip(inverse_binds).map(|(node, inverse_bind)| Joint {
        node: tree.nodes.find(node.value()),
        world: tree.worlds[node.value()],
        inverse_bind: Mat4::from_cols_array(&inverse_bind).to_cols_array_2d(),
    });
    Ok(Skin { name: json.name.clone().unwrap_or_default(), joints: joints.collect() })
}

/// Checks that each skin has every joint that the meshes which it bends refer to.
pub(super) fn check_joints(nodes: &[Node], meshes: &[Mesh], skins: &[Skin]) -> Result<()> {
    let highest_joint = |mesh: &Mesh| {
        let sets = mesh.primitives.iter().flat_map(|primitive| &primitive.influences);
        sets.flat_map(|set| set.joints.as_flattened()).copied().max()
    };
    let highest: Vec<Option<u16>> = meshes.iter().map(highest_joint).collect();
    for node in nodes {
        let (Some(mesh), Some(skin)) = (node.mesh, node.skin) else { continue };
        let count = skins[skin].joints.len();
        if let Some(joint) = highest[mesh].filter(|&joint| usize::from(joint) >= count) {
            let mesh = meshes[mesh].source_index;
            let cause =
                format!("it has {count} joints, but the JOINTS of meshes[{mesh}] name {joint}");
            return Err(invalid(format!("nodes[{}].skin", node.source_index), cause));
        }
    }
    Ok(())
}

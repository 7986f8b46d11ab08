//! Bakes morph weights and a skin into vertices, giving what a viewer shows before any clip plays.

use glam::{DMat3, DMat4};
use lysa_gltf_import::{Influences, Primitive, Skin};

use crate::geometry::{self, precise, precise_matrix};

pub(super) struct Pose<'a> {
    /// The morph targets that have a weight.
    pub weights: Vec<(usize, f32)>,
    /// The skin, and the transform from the scene's space to that of the mesh's node.
    pub skin: Option<(&'a Skin, DMat4)>,
}

impl Pose<'_> {
    /// The bare vertices of `source` in this pose. `None` if it leaves them as they are, or throws
    /// one so far that it is not finite.
    pub fn of(&self, source: &Primitive) -> Option<Primitive> {
        let skin = self.skin.map(|(skin, to_node)| (joints(skin, &source.influences), to_node));
        let bends = |(joints, to_node): &(Vec<DMat4>, DMat4)| !is_at_rest(source, joints, *to_node);
        let skin = skin.filter(bends);
        if self.weights.is_empty() && skin.is_none() {
            return None;
        }
        let mut posed = geometry::bare(source);
        for &(target, weight) in &self.weights {
            if let Some(target) = source.targets.get(target) {
                add(&mut posed.positions, &target.positions, weight);
                add(&mut posed.normals, &target.normals, weight);
                add(&mut posed.tangents, &target.tangents, weight);
            }
        }
        if let Some((joints, to_node)) = skin {
            bend(&mut posed, &source.influences, &joints, to_node);
        }
        posed.positions.as_flattened().iter().all(|number| number.is_finite()).then_some(posed)
    }
}

fn add<const N: usize>(values: &mut [[f32; N]], deltas: &[[f32; 3]], weight: f32) {
    for (value, delta) in values.iter_mut().zip(deltas) {
        value.iter_mut().zip(delta).for_each(|(value, delta)| *value += weight * delta);
    }
}

/// From the mesh's space to the scene's, for each joint up to the last that `sets` name.
fn joints(skin: &Skin, sets: &[Influences]) -> Vec<DMat4> {
    let used = sets.iter().flat_map(|set| set.joints.as_flattened());
    let joints = skin.joints.iter().take(used.max().map_or(0, |&last| usize::from(last) + 1));
    joints.map(|joint| precise_matrix(&joint.world) * precise_matrix(&joint.inverse_bind)).collect()
}

/// Whether the joints stand where they were bound, but for rounding. Most do, and Lysa's view then
/// shares its vertices with the whole model.
fn is_at_rest(primitive: &Primitive, joints: &[DMat4], to_node: DMat4) -> bool {
    const TOLERANCE: f64 = 1e-5;
    let size = primitive.positions.as_flattened().iter().fold(0.0, |size, x| x.abs().max(size));
    joints.iter().map(|&joint| to_node * joint).all(|matrix| {
        DMat3::from_mat4(matrix).abs_diff_eq(DMat3::IDENTITY, TOLERANCE)
            && matrix.w_axis.truncate().abs().max_element() <= TOLERANCE * f64::from(size)
    })
}

fn bend(primitive: &mut Primitive, sets: &[Influences], joints: &[DMat4], to_node: DMat4) {
    for vertex in 0..primitive.positions.len() {
        let influences = (sets.iter())
            .flat_map(|set| set.joints[vertex].into_iter().zip(set.weights[vertex]))
            .filter(|&(_, weight)| weight != 0.0);
        let weighted =
            influences.map(|(joint, weight)| joints[usize::from(joint)] * f64::from(weight));
        // A vertex that no joint holds stays where it is.
        if let Some(to_scene) = weighted.reduce(|sum, matrix| sum + matrix) {
            move_vertex(primitive, vertex, to_scene, to_node);
        }
    }
}

fn move_vertex(primitive: &mut Primitive, vertex: usize, to_scene: DMat4, to_node: DMat4) {
    let position = &mut primitive.positions[vertex];
    let in_scene = (to_scene * precise(*position).extend(1.0)).truncate();
    *position = (to_node * in_scene.extend(1.0)).truncate().as_vec3().into();

    let linear = DMat3::from_mat4(to_node) * DMat3::from_mat4(to_scene);
    let handedness = linear.determinant().signum();
    if let Some(normal) = primitive.normals.get_mut(vertex) {
        // The cofactors are the inverse transpose times the determinant, and exist even if that is 0.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        *normal = (cofactors * precise(*normal) * handedness).normalize_or_zero().as_vec3().into();
    }
    if let Some(tangent) = primitive.tangents.get_mut(vertex) {
        let [x, y, z, w] = *tangent;
        let direction = (linear * precise([x, y, z])).normalize_or_zero().as_vec3();
        *tangent = [direction.x, direction.y, direction.z, w * handedness as f32];
    }
}

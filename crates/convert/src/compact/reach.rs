//! How much a small error in a mesh or a key can grow on its way into the scene.
//!
//! Every figure is an upper bound over the rest pose, all clips and any blend of them.

use std::collections::BTreeSet;

use glam::{DMat3, DVec3};
use lysa_gltf_import::{Channel, Interpolation, Matrix, Mesh, Property, Scene, Transform};

use crate::geometry::{precise, precise_matrix};

pub(super) struct Reach {
    pub nodes: Vec<NodeReach>,
    pub meshes: Vec<MeshReach>,
    /// Every node, after its parent.
    pub top_down: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct NodeReach {
    /// How much its own transform stretches.
    pub stretch: f64,
    /// How much those of its ancestors do together.
    pub parent_stretch: f64,
    /// How far it is from its parent, in the parent's space.
    pub offset: f64,
    /// How far anything that it moves is from it, in its own space. A camera or a light reaches
    /// without end.
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub(super) struct MeshReach {
    /// How much any node or joint that draws it stretches it.
    pub stretch: f64,
    /// The diagonal of its box.
    size: f64,
    /// The sum of its morph weights, counting none as less than 1, which a game may set.
    pub total_weight: f64,
    /// How far its morph targets together move a vertex at weight 1.
    pub morph_travel: f64,
}

impl Reach {
    pub fn of(scene: &Scene) -> Self {
        let mut top_down = scene.roots.clone();
        for next in 0.. {
            let Some(&node) = top_down.get(next) else { break };
            top_down.extend(&scene.nodes[node].children);
        }
        let mut nodes = own_reaches(scene);
        for &node in &top_down {
            if let Some(parent) = scene.nodes[node].parent {
                nodes[node].parent_stretch = nodes[parent].world_stretch();
            }
        }
        let meshes = mesh_reaches(scene, &mut nodes);
        for &node in top_down.iter().rev() {
            if let Some(parent) = scene.nodes[node].parent {
                let NodeReach { offset, stretch, radius, .. } = nodes[node];
                raise(&mut nodes[parent].radius, offset + stretch * radius);
            }
        }
        Self { nodes, meshes, top_down }
    }
}

impl NodeReach {
    pub fn world_stretch(self) -> f64 {
        self.parent_stretch * self.stretch
    }
}

impl MeshReach {
    /// A bound in the scene as one in the mesh's space, less for a mesh under a metre across.
    pub fn tolerance(self, bound: f64) -> f64 {
        bound * self.size.min(1.0 / self.stretch)
    }
}

fn own_reaches(scene: &Scene) -> Vec<NodeReach> {
    let at_rest = scene.nodes.iter().map(|node| {
        let matrix = node.transform.matrix();
        let stretch = match node.transform {
            Transform::Trs(parts) => largest(&parts.scale).max(stretch_of(&matrix)),
            Transform::Matrix(_) => stretch_of(&matrix),
        };
        let offset = precise_matrix(&matrix).w_axis.truncate().length();
        let radius = node.camera.or(node.light).map_or(0.0, |_| f64::INFINITY);
        NodeReach { stretch, parent_stretch: 1.0, offset, radius }
    });
    let mut nodes: Vec<_> = at_rest.collect();
    for channel in scene.clips.iter().flat_map(|clip| &clip.channels) {
        let node = &mut nodes[channel.node];
        match channel.property {
            Property::Translation => raise(&mut node.offset, peak(channel, length)),
            Property::Scale => raise(&mut node.stretch, peak(channel, largest)),
            _ => {}
        }
    }
    // A node that is scaled to nothing is waiting for the game to show it.
    nodes.iter_mut().filter(|node| node.stretch == 0.0).for_each(|node| node.stretch = 1.0);
    nodes
}

/// Also extends the radius of each node over the vertices that it moves directly.
fn mesh_reaches(scene: &Scene, nodes: &mut [NodeReach]) -> Vec<MeshReach> {
    let mut weights: Vec<_> = scene.meshes.iter().map(|m| largest(&m.weights).max(1.0)).collect();
    let at_rest = scene.nodes.iter().map(|node| (node.mesh, largest(&node.weights)));
    let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
    let played = (channels.filter(|channel| channel.property == Property::Weights))
        .map(|channel| (scene.nodes[channel.node].mesh, peak(channel, largest)));
    for (mesh, weight) in at_rest.chain(played) {
        mesh.into_iter().for_each(|mesh| raise(&mut weights[mesh], weight));
    }

    let mut users = vec![BTreeSet::new(); scene.meshes.len()];
    for (index, node) in scene.nodes.iter().enumerate() {
        if let Some(mesh) = node.mesh {
            users[mesh].insert(node.skin.map_or(User::Node(index), User::Skin));
        }
    }
    let reaches = scene.meshes.iter().zip(weights).zip(users).map(|((mesh, weight), users)| {
        let (whole, of_joints) = extents(mesh);
        let morph_travel = morph_travel(mesh);
        let swell = weight * morph_travel;
        let mut stretch = 0.0;
        for user in users {
            match user {
                User::Node(node) => {
                    raise(&mut stretch, nodes[node].world_stretch());
                    raise(&mut nodes[node].radius, whole.farthest() + swell);
                }
                User::Skin(skin) => {
                    for (joint, extent) in scene.skins[skin].joints.iter().zip(&of_joints) {
                        let bind = stretch_of(&joint.inverse_bind);
                        let Some(node) = joint.node.map(|node| &mut nodes[node]) else {
                            raise(&mut stretch, bind * stretch_of(&joint.world));
                            continue;
                        };
                        raise(&mut stretch, bind * node.world_stretch());
                        let radius = extent.farthest_after(&joint.inverse_bind) + bind * swell;
                        raise(&mut node.radius, radius);
                    }
                }
            }
        }
        // A mesh of a library has no place yet.
        let stretch = if stretch == 0.0 { 1.0 } else { stretch };
        let total_weight = weight * mesh.weights.len() as f64;
        MeshReach { stretch, size: whole.diagonal(), total_weight, morph_travel }
    });
    reaches.collect()
}

/// What places a mesh in the scene.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum User {
    Node(usize),
    Skin(usize),
}

/// The box of a mesh, and of the vertices that each joint moves.
fn extents(mesh: &Mesh) -> (Extent, Vec<Extent>) {
    let (mut whole, mut of_joints) = (Extent::default(), Vec::new());
    for primitive in &mesh.primitives {
        primitive.positions.iter().for_each(|&position| whole.add(position));
        for set in &primitive.influences {
            let joints = set.joints.as_flattened().iter().map(|&joint| usize::from(joint));
            let slots = joints.zip(set.weights.as_flattened()).enumerate();
            for (slot, (joint, _)) in slots.filter(|(_, (_, weight))| **weight > 0.0) {
                of_joints.resize(of_joints.len().max(joint + 1), Extent::default());
                of_joints[joint].add(primitive.positions[slot / 4]);
            }
        }
    }
    (whole, of_joints)
}

fn morph_travel(mesh: &Mesh) -> f64 {
    let longest =
        |deltas: &[[f32; 3]]| deltas.iter().map(|delta| length(delta)).fold(0.0, f64::max);
    let primitives = mesh.primitives.iter();
    primitives.map(|p| p.targets.iter().map(|t| longest(&t.positions)).sum()).fold(0.0, f64::max)
}

/// The lowest and highest corners of a box, if it holds anything.
#[derive(Clone, Copy, Default)]
struct Extent(Option<(DVec3, DVec3)>);

impl Extent {
    fn add(&mut self, position: [f32; 3]) {
        let point = precise(position);
        let (low, high) = self.0.unwrap_or((point, point));
        self.0 = Some((low.min(point), high.max(point)));
    }

    fn diagonal(self) -> f64 {
        self.0.map_or(0.0, |(low, high)| low.distance(high))
    }

    fn farthest(self) -> f64 {
        self.0.map_or(0.0, |(low, high)| low.abs().max(high.abs()).length())
    }

    fn farthest_after(self, matrix: &Matrix) -> f64 {
        self.0.map_or(0.0, |(low, high)| {
            let centre = precise_matrix(matrix).transform_point3(low.midpoint(high));
            centre.length() + stretch_of(matrix) * self.diagonal() / 2.0
        })
    }
}

/// The most that a matrix lengthens a vector by, or a little more if it shears.
fn stretch_of(matrix: &Matrix) -> f64 {
    let linear = DMat3::from_mat4(precise_matrix(matrix));
    ((linear.transpose() * linear).abs() * DVec3::ONE).max_element().sqrt()
}

/// The greatest `size` of a channel's value at any time.
fn peak(channel: &Channel, size: fn(&[f32]) -> f64) -> f64 {
    let keys = channel.values.chunks((channel.values.len() / channel.times.len()).max(1));
    if channel.interpolation != Interpolation::CubicSpline {
        return keys.map(size).fold(0.0, f64::max);
    }
    let (mut value, mut tangent) = (0.0, 0.0);
    for key in keys {
        let (into, rest) = key.split_at(key.len() / 3);
        let (own, out) = rest.split_at(into.len());
        raise(&mut value, size(own));
        raise(&mut tangent, size(into).max(size(out)));
    }
    value + tangent * tangent_reach(&channel.times)
}

/// How far tangents of length 1 can take a cubic spline from its keys.
pub(super) fn tangent_reach(times: &[f32]) -> f64 {
    times.windows(2).map(|gap| f64::from(gap[1]) - f64::from(gap[0])).fold(0.0, f64::max) / 4.0
}

fn length(numbers: &[f32]) -> f64 {
    numbers.iter().map(|&number| f64::from(number) * f64::from(number)).sum::<f64>().sqrt()
}

fn largest(numbers: &[f32]) -> f64 {
    numbers.iter().map(|number| number.abs()).fold(0.0, f32::max).into()
}

fn raise(bound: &mut f64, to: f64) {
    *bound = bound.max(to);
}

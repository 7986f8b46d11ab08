//! Animations, with the keys that the file gives.

/// An animation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`](crate::Scene::extras).
    pub extras: String,
    /// Its index in the file's `animations`.
    pub source_index: usize,
    /// At least one channel, and at most one for each property of a node.
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Channel {
    /// The node that it changes.
    pub node: usize,
    /// What it changes.
    pub property: Property,
    /// How to get from key to key.
    pub interpolation: Interpolation,
    /// The keys' times in seconds: at least one, and never falling.
    pub times: Vec<f32>,
    /// The keys' values, back to back. A cubic key has three: in-tangent, value and out-tangent.
    pub values: Vec<f32>,
}

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers to a value.
    Translation,
    /// A quaternion, so four numbers to a value.
    Rotation,
    /// Three numbers to a value.
    Scale,
    /// One number for each morph target of the node's mesh, which has at least one.
    Weights,
}

/// How a channel gets from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds each value until the next key.
    Step,
    /// Along a line, or for rotations along the shorter arc.
    Linear,
    /// Along a Hermite curve.
    CubicSpline,
}

//! The node tree, skins and clips as owned values, which outlive the file's bytes.
//!
//! Get a [`SceneGraph`] from [`Model::graph`](crate::model::Model::graph), or Lysa's from
//! [`Index::into_graph`](crate::Index::into_graph). Use it as it is, with a [`Pose`] for each
//! animated copy, or turn it into your engine's nodes with a [`TreeBuilder`].

mod animation;
mod builder;
mod curve;
mod graph;
mod key_block;
mod matrix;
mod pose;
mod skin;

pub use animation::{Animation, Channel, WeightChannel};
pub use builder::TreeBuilder;
pub use graph::{SceneGraph, SceneNode};
pub use pose::Pose;
pub use skin::SceneSkin;

//! Clips with their keys, for an engine that has a player of its own.

use std::ffi::c_char;

use lysa_assets_format::model::{Clip, Curve, Keys, Node, Track};
use lysa_assets_format::scene::{Animation, SceneNode};

use super::values::array_of;
use crate::owner::LysaOwner;

/// An animation clip.
#[repr(C)]
pub struct LysaClip {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// The time of its last key, in seconds.
    pub duration: f32,
    /// They need not start or end together.
    pub tracks: *const LysaTrack,
    /// The length of `tracks`.
    pub track_count: usize,
}

/// One animated property of one node.
#[repr(C)]
pub struct LysaTrack {
    /// The index of the node that it changes.
    pub node: u32,
    /// What it changes.
    pub property: LysaProperty,
    /// How it gets from key to key.
    pub curve: LysaCurve,
    /// In seconds, never falling.
    pub times: *const f32,
    /// The length of `times`, at least 1.
    pub key_count: usize,
    /// A local value for each key, or on a cubic curve its in-tangent, value and out-tangent.
    pub values: *const f32,
    /// The floats in one value. For weights, do not count on it being the node's `weight_count`.
    pub width: usize,
}

/// What a track changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaProperty {
    /// x, y, z.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// x, y, z.
    Scale,
    /// One for each morph target.
    Weights,
}

/// How a track gets from key to key.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaCurve {
    /// Along a line, or for rotations along the shorter arc.
    Linear,
    /// It holds each value until the next key.
    Step,
    /// Along a Hermite curve, with tangents in units a second.
    Cubic,
}

impl LysaClip {
    pub(super) fn new(
        owner: &mut LysaOwner,
        clip: &Clip<'_>,
        animation: &Animation,
        nodes: &[SceneNode],
    ) -> Self {
        Self {
            name: owner.text(clip.name),
            extras: owner.text(clip.extras),
            duration: animation.duration(),
            tracks: owner
                .table(&clip.tracks, |owner, it| LysaTrack::new(owner, &it, &nodes[it.node])),
            track_count: clip.tracks.len(),
        }
    }
}

impl LysaTrack {
    fn new(owner: &mut LysaOwner, track: &Track<'_>, node: &SceneNode) -> Self {
        Self {
            node: track.node as u32,
            property: match track.keys {
                Keys::Translation(_) => LysaProperty::Translation,
                Keys::Rotation(_) => LysaProperty::Rotation,
                Keys::Scale(_) => LysaProperty::Scale,
                Keys::Weights(_) => LysaProperty::Weights,
            },
            curve: match track.curve {
                Curve::Linear => LysaCurve::Linear,
                Curve::Step => LysaCurve::Step,
                Curve::Cubic => LysaCurve::Cubic,
            },
            times: array_of(owner, track.times),
            key_count: track.times.len(),
            values: match track.keys {
                _ if track.relative => owner
                    .array(track.values(&Node { transform: node.transform, ..Node::default() })),
                Keys::Translation(keys) | Keys::Scale(keys) => array_of(owner, keys).cast(),
                Keys::Rotation(keys) => array_of(owner, keys).cast(),
                Keys::Weights(keys) => array_of(owner, keys),
            },
            width: track.width(),
        }
    }
}

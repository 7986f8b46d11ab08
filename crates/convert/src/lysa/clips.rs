//! Clips, as Lysa's player needs them: every track starts at 0, has two keys or more, and ends with
//! the others.

use std::collections::BTreeSet;

use glam::{DVec4, Vec4};
use lysa_assets_format::keys::{KeyRule, Rest};
use lysa_assets_format::{Interpolation, TrackKind, write};
use lysa_gltf_import::{self as gltf, Scene, Transform};

use super::curve::Curve;
use super::keys::{self, Gaps, Keys};
use super::names::{self, Request, Rule};
use crate::loss::{LossKind, Losses, label};

/// The most keys that subdividing may add to a file.
const MAX_ADDED_KEYS: u64 = 1 << 23;

pub(super) struct Clip {
    name: String,
    tracks: Vec<Track>,
}

struct Track {
    node: usize,
    kind: TrackKind,
    interpolation: Interpolation,
    keys: Keys,
}

pub(super) fn convert(scene: &Scene, losses: &mut Losses) -> Vec<Clip> {
    let moving: Vec<_> = scene.clips.iter().filter(|clip| curves(clip).next().is_some()).collect();
    let requests =
        moving.iter().map(|c| Request { name: &c.name, rule: Rule::Unique(c.source_index) });
    let names = names::fit("clip", &requests.collect::<Vec<_>>(), losses);
    let mut room = MAX_ADDED_KEYS;
    let clips = moving.iter().zip(names).map(|(clip, name)| {
        let added = curves(clip).map(|curve| keys::added(&curve)).fold(0, u64::saturating_add);
        let gaps = if added <= room { Gaps::Subdivided } else { Gaps::Kept };
        match gaps {
            Gaps::Subdivided => room -= added,
            Gaps::Kept => note_too_long(clip, losses),
        }
        Clip { name, tracks: tracks(scene, clip, gaps) }
    });
    clips.collect()
}

fn curves(clip: &gltf::Clip) -> impl Iterator<Item = Curve<'_>> {
    clip.channels.iter().filter_map(Curve::new)
}

fn note_too_long(clip: &gltf::Clip, losses: &mut Losses) {
    let item = format!(
        "{} (it jumps from key to key: it lasts {:?} s, and 20 keys a second would pass the limit \
         of {MAX_ADDED_KEYS} added keys; are its times in seconds?)",
        label(&clip.name, "animations", clip.source_index),
        duration(clip)
    );
    losses.unshown(LossKind::Animation, item);
}

fn duration(clip: &gltf::Clip) -> f32 {
    clip.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
}

fn tracks(scene: &Scene, clip: &gltf::Clip, gaps: Gaps) -> Vec<Track> {
    let tracks = curves(clip).map(|curve| Track {
        node: curve.node(),
        kind: curve.kind,
        interpolation: if curve.is_stepped() { Interpolation::Step } else { Interpolation::Linear },
        keys: Keys::of(&curve, gaps),
    });
    let mut tracks: Vec<Track> = tracks.collect();
    tracks.extend(companions(scene, &tracks));

    let end = tracks.iter().map(|track| track.keys.end()).fold(duration(clip), f32::max);
    // A clip that is a single pose still needs a length.
    let end = if end > 0.0 { end } else { keys::LONGEST_GAP as f32 };
    for Track { node, kind, keys, .. } in &mut tracks {
        keys.hold_until(end);
        let rest = Rest::of(&scene.nodes[*node].transform.matrix());
        for value in &mut keys.values {
            let key = KeyRule::default().encode(*kind, *value, &rest);
            *value = key.map(|number| number.clamp(f32::MIN, f32::MAX));
        }
    }
    tracks
}

/// A player reads a node's rotation and scale from its matrix. Where that reading is not the
/// source's, a track for one needs a constant track for the other beside it.
fn companions(scene: &Scene, tracks: &[Track]) -> Vec<Track> {
    let present: BTreeSet<_> = tracks.iter().map(|track| (track.node, track.kind)).collect();
    let missing = tracks.iter().filter_map(|&Track { node, kind, .. }| {
        let Transform::Trs(rest) = scene.nodes[node].transform else { return None };
        let [x, y, z] = rest.scale;
        let (kind, value) = match kind {
            TrackKind::Rotation => (TrackKind::Scale, [x, y, z, 0.0]),
            TrackKind::Scale => (TrackKind::Rotation, unit(rest.rotation)),
            TrackKind::Translation => return None,
        };
        let is_needed = !present.contains(&(node, kind))
            && !Rest::of(&rest.matrix()).agrees_with(rest.rotation, rest.scale);
        let interpolation = Interpolation::Linear;
        is_needed.then(|| Track { node, kind, interpolation, keys: Keys::starting_at(value) })
    });
    missing.collect()
}

fn unit(rotation: [f32; 4]) -> [f32; 4] {
    Vec4::from(rotation).as_dvec4().normalize_or(DVec4::W).as_vec4().into()
}

impl Clip {
    pub fn record(&self) -> write::Clip<'_> {
        let tracks = self.tracks.iter().map(|track| write::Track {
            node: track.node,
            kind: track.kind,
            interpolation: track.interpolation,
            times: &track.keys.times,
            keys: &track.keys.values,
        });
        write::Clip { name: &self.name, tracks: tracks.collect() }
    }
}

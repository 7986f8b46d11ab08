//! Animations.

use std::collections::BTreeSet;

use gltf::json::animation::{self, Animation};
use gltf::json::validation::Checked;

use super::finite::is_finite;
use super::subset::Subset;
use super::used::Used;
use crate::data::{Accessor, Rows, Views};
use crate::document::Document;
use crate::error::{Result, invalid};
use crate::notes::{Notes, label};
use crate::scene::{Channel, Clip, Interpolation, OmissionKind, Property};

/// An animation with the channels that change the scene's nodes, not yet decoded.
pub(super) struct SelectedClip<'a> {
    index: usize,
    json: &'a Animation,
    channels: Vec<SelectedChannel>,
}

struct SelectedChannel {
    node: usize,
    property: Property,
    /// How many numbers a value has.
    width: usize,
    sampler: usize,
}

pub(super) fn select<'a>(
    document: &'a Document,
    nodes: &Subset,
    used: &Used,
    notes: &Notes,
) -> Result<Vec<SelectedClip<'a>>> {
    let mut clips = Vec::new();
    for (index, json) in document.root.animations.iter().enumerate() {
        document.faults.require("animations", [index])?;
        let (channels, skipped) = select_channels(document, index, nodes, used)?;
        let name = label(json.name.as_deref(), "animations", index);
        if skipped {
            notes.omit(OmissionKind::Channel, name);
        } else if channels.is_empty() {
            notes.omit(OmissionKind::OutsideScene, format!("clip {name}"));
        }
        if !channels.is_empty() {
            clips.push(SelectedClip { index, json, channels });
        }
    }
    Ok(clips)
}

/// Also says whether a channel was skipped for a reason other than its node being elsewhere.
fn select_channels(
    document: &Document,
    index: usize,
    nodes: &Subset,
    used: &Used,
) -> Result<(Vec<SelectedChannel>, bool)> {
    let json = &document.root.animations[index];
    let (mut channels, mut targets, mut skipped) = (Vec::new(), BTreeSet::new(), false);
    // Backwards, since of two channels with one target, viewers show the later.
    for (slot, channel) in json.channels.iter().enumerate().rev() {
        let Checked::Valid(path) = channel.target.path else {
            skipped = true;
            continue;
        };
        let Some(node) = nodes.find(channel.target.node.value()) else { continue };
        let (sampler, count) = (channel.sampler.value(), json.samplers.len());
        if sampler >= count {
            let cause = format!("{sampler} is out of range: the animation has {count} samplers");
            return Err(invalid(format!("animations[{index}].channels[{slot}].sampler"), cause));
        }
        let (property, width) = match path {
            animation::Property::Translation => (Property::Translation, 3),
            animation::Property::Rotation => (Property::Rotation, 4),
            animation::Property::Scale => (Property::Scale, 3),
            animation::Property::MorphTargetWeights => {
                let mesh = document.root.nodes[channel.target.node.value()].mesh;
                (Property::Weights, mesh.map_or(0, |mesh| used.target_count(mesh.value())))
            }
        };
        if width > 0 && targets.insert((node, property)) {
            channels.push(SelectedChannel { node, property, width, sampler });
        } else {
            skipped = true;
        }
    }
    channels.reverse();
    Ok((channels, skipped))
}

pub(super) fn read(
    document: &Document,
    views: &Views<'_>,
    selected: &[SelectedClip<'_>],
    notes: &Notes,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for clip in selected {
        let channels = clip.channels.iter().map(|channel| clip.channel(views, channel, notes));
        let mut channels = channels.collect::<Result<Vec<_>>>()?;
        channels.retain(|channel| !channel.times.is_empty());
        let (name, source_index) = (clip.json.name.clone().unwrap_or_default(), clip.index);
        if channels.len() < clip.channels.len() {
            notes.omit(OmissionKind::Channel, label(Some(&name), "animations", source_index));
        }
        if !channels.is_empty() {
            let extras = document.extras.of("animations", source_index);
            clips.push(Clip { name, extras, source_index, channels });
        }
    }
    Ok(clips)
}

impl SelectedClip<'_> {
    pub fn accessors(&self) -> impl Iterator<Item = usize> {
        let samplers = self.channels.iter().map(|channel| &self.json.samplers[channel.sampler]);
        samplers.flat_map(|sampler| [sampler.input.value(), sampler.output.value()])
    }

    /// The channel may have no keys.
    fn channel(&self, views: &Views<'_>, of: &SelectedChannel, notes: &Notes) -> Result<Channel> {
        let &SelectedChannel { node, property, width, sampler } = of;
        let at = format!("animations[{}].samplers[{sampler}]", self.index);
        let json = &self.json.samplers[sampler];
        let (interpolation, values_per_key) = match json.interpolation {
            Checked::Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Checked::Valid(animation::Interpolation::Linear) => (Interpolation::Linear, 1),
            Checked::Valid(animation::Interpolation::CubicSpline) => {
                (Interpolation::CubicSpline, 3)
            }
            Checked::Invalid => {
                notes.mend(format_args!("{at}.interpolation"), "it is unknown; taken as LINEAR");
                (Interpolation::Linear, 1)
            }
        };
        let mut channel = Channel { node, property, interpolation, times: vec![], values: vec![] };
        let input = Accessor::new(views, json.input.value())?;
        let output = Accessor::new(views, json.output.value())?;
        if input.count == 0 || output.count == 0 {
            return Ok(channel);
        }

        let output_at = format_args!("{at}.output");
        let (count, keys, needed) = (output.count, input.count, input.count * values_per_key);
        let is_weights = property == Property::Weights;
        // Several values to each key may as well be tangents under the wrong interpolation.
        let has_spares = !is_weights && count > needed && !count.is_multiple_of(keys);
        if count != needed && !has_spares && !(is_weights && count.is_multiple_of(needed)) {
            let cause = format!("{output} has {count} values, but {keys} keys need {needed}");
            return Err(invalid(output_at, cause));
        }
        channel.times = input.floats::<1>(&Rows::All, format_args!("{at}.input"))?.into_flattened();
        channel.values = match property {
            Property::Weights => output.floats::<1>(&Rows::All, output_at)?.into_flattened(),
            Property::Rotation => {
                output.always_normalized().floats::<4>(&Rows::All, output_at)?.into_flattened()
            }
            _ => output.floats::<3>(&Rows::All, output_at)?.into_flattened(),
        };
        if has_spares {
            channel.values.truncate(needed * width);
            let remedy =
                format_args!("it has {count} values for {keys} keys; the rest are ignored");
            notes.mend(output_at, remedy);
        }
        let stated_width = count / needed;
        if is_weights && stated_width != width {
            views.budget.spend(needed as u64, width * size_of::<f32>(), output_at)?;
            let fit = |key: &[f32]| [key, &vec![0.0; width]].concat().into_iter().take(width);
            channel.values = channel.values.chunks(stated_width).flat_map(fit).collect();
            let remedy = format_args!("it has {stated_width} weights for {width} targets; fitted");
            notes.mend(output_at, remedy);
        }
        mend_keys(&mut channel, width * values_per_key, &at, notes);
        Ok(channel)
    }
}

/// Drops the keys that are not finite, and puts the rest in order of time, as Blender does.
fn mend_keys(channel: &mut Channel, key_len: usize, at: &str, notes: &Notes) {
    let Channel { times, values, .. } = &*channel;
    if is_finite(times) && is_finite(values) && times.is_sorted() {
        return;
    }
    let all = times.iter().copied().zip(values.chunks(key_len));
    let mut keys: Vec<_> = all.filter(|(time, key)| time.is_finite() && is_finite(key)).collect();
    let (lost, all) = (times.len() - keys.len(), times.len());
    if lost > 0 {
        notes.mend(at, format_args!("{lost} of {all} keys are not finite; dropped"));
    }
    if !keys.is_sorted_by_key(|key| key.0) {
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        notes.mend(format_args!("{at}.input"), "its times fall; the keys are sorted");
    }
    let values = keys.iter().flat_map(|key| key.1).copied().collect();
    (channel.times, channel.values) = (keys.iter().map(|key| key.0).collect(), values);
}

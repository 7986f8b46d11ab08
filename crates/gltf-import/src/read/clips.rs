//! Animations.

use std::collections::BTreeSet;

use gltf::json::Root;
use gltf::json::animation::{self, Animation};
use gltf::json::validation::Checked;

use super::Subset;
use crate::data::{Accessor, Rows, Views};
use crate::document::label;
use crate::error::{Result, invalid};
use crate::{Channel, Clip, Interpolation, Omission, OmissionKind, Property};

/// An animation with the channels that change the scene's nodes, not yet decoded.
pub(super) struct SelectedClip<'a> {
    index: usize,
    json: &'a Animation,
    channels: Vec<SelectedChannel>,
}

struct SelectedChannel {
    node: usize,
    property: Property,
    sampler: usize,
}

pub(super) fn select<'a>(
    root: &'a Root,
    nodes: &Subset,
    omissions: &mut Vec<Omission>,
) -> Result<Vec<SelectedClip<'a>>> {
    let mut clips = Vec::new();
    for (index, json) in root.animations.iter().enumerate() {
        let (channels, skipped) = select_channels(index, json, nodes)?;
        let name = label(json.name.as_deref(), "animations", index);
        if skipped {
            omissions.push(Omission::new(OmissionKind::Channel, name));
        } else if channels.is_empty() {
            omissions.push(Omission::new(OmissionKind::OutsideScene, format!("clip {name}")));
        }
        if !channels.is_empty() {
            clips.push(SelectedClip { index, json, channels });
        }
    }
    Ok(clips)
}

/// Also says whether a channel was skipped for a reason other than its node being elsewhere.
fn select_channels(
    index: usize,
    json: &Animation,
    nodes: &Subset,
) -> Result<(Vec<SelectedChannel>, bool)> {
    let (mut channels, mut targets, mut skipped) = (Vec::new(), BTreeSet::new(), false);
    // Backwards, since of two channels with one target, viewers show the later.
    for (slot, channel) in json.channels.iter().enumerate().rev() {
        let (sampler, count) = (channel.sampler.value(), json.samplers.len());
        if sampler >= count {
            let cause = format!("{sampler} is out of range: the animation has {count} samplers");
            return Err(invalid(format!("animations[{index}].channels[{slot}].sampler"), cause));
        }
        let property = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => Property::Translation,
            Checked::Valid(animation::Property::Rotation) => Property::Rotation,
            Checked::Valid(animation::Property::Scale) => Property::Scale,
            Checked::Valid(animation::Property::MorphTargetWeights) => Property::Weights,
            Checked::Invalid => {
                skipped = true;
                continue;
            }
        };
        match nodes.find(channel.target.node.value()) {
            Some(node) if targets.insert((node, property)) => {
                channels.push(SelectedChannel { node, property, sampler });
            }
            Some(_) => skipped = true,
            None => {}
        }
    }
    channels.reverse();
    Ok((channels, skipped))
}

impl SelectedClip<'_> {
    pub fn accessors(&self) -> impl Iterator<Item = usize> {
        let samplers = self.channels.iter().map(|channel| &self.json.samplers[channel.sampler]);
        samplers.flat_map(|sampler| [sampler.input.value(), sampler.output.value()])
    }

    pub fn read(&self, views: &Views<'_>) -> Result<Clip> {
        let channels = self.channels.iter().map(|channel| self.read_channel(views, channel));
        Ok(Clip {
            name: self.json.name.clone().unwrap_or_default(),
            source_index: self.index,
            channels: channels.collect::<Result<_>>()?,
        })
    }

    fn read_channel(&self, views: &Views<'_>, selected: &SelectedChannel) -> Result<Channel> {
        let &SelectedChannel { node, property, sampler } = selected;
        let at = format!("animations[{}].samplers[{sampler}]", self.index);
        let json = &self.json.samplers[sampler];
        let (interpolation, values_per_key) = match json.interpolation {
            Checked::Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Checked::Valid(animation::Interpolation::Linear) => (Interpolation::Linear, 1),
            Checked::Valid(animation::Interpolation::CubicSpline) => {
                (Interpolation::CubicSpline, 3)
            }
            Checked::Invalid => {
                let cause = "it must be STEP, LINEAR or CUBICSPLINE";
                return Err(invalid(format!("{at}.interpolation"), cause));
            }
        };
        let times = read_times(&Accessor::new(views, json.input.value())?, &format!("{at}.input"))?;

        let at = format_args!("{at}.output");
        let output = Accessor::new(views, json.output.value())?;
        let needed = times.len() * values_per_key;
        let fits = match property {
            Property::Weights => output.count.is_multiple_of(needed),
            _ => output.count == needed,
        };
        if !fits {
            let (count, keys) = (output.count, times.len());
            let cause = format!("{output} has {count} values, but {keys} keys need {needed}");
            return Err(invalid(at, cause));
        }
        let values = match property {
            Property::Weights => output.floats::<1>(&Rows::All, at)?.into_flattened(),
            Property::Rotation => {
                output.always_normalized().floats::<4>(&Rows::All, at)?.into_flattened()
            }
            _ => output.floats::<3>(&Rows::All, at)?.into_flattened(),
        };
        Ok(Channel { node, property, interpolation, times, values })
    }
}

fn read_times(input: &Accessor<'_>, at: &str) -> Result<Vec<f32>> {
    let times = input.floats::<1>(&Rows::All, at)?.into_flattened();
    if times.is_empty() {
        return Err(invalid(at, format!("{input} has no keys")));
    }
    match times.array_windows().find(|[earlier, later]| later < earlier) {
        Some([earlier, later]) => {
            Err(invalid(at, format!("the times in {input} fall from {earlier} to {later}")))
        }
        None => Ok(times),
    }
}

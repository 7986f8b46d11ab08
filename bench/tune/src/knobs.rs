//! The numbers of an effort, and the step by which each moves.

use std::ops::RangeInclusive;

use bcn_encode::tuning::{Depth, Effort, Inset, Round};
use bcn_encode::{Format, Quality};

/// One number. `step` moves it up or down and gives its value, or `None` where it cannot move.
pub struct Knob {
    pub name: String,
    pub step: Box<Step>,
}

type Step = dyn Fn(&mut Effort, i32) -> Option<f32>;

/// The numbers that `format` reads. BC3 and BC5 are made of BC1's and BC4's blocks.
pub fn all(format: Format, effort: &Effort) -> Vec<Knob> {
    let best = Effort::of(Quality::Best);
    let (colours, values) = (best.colour.four_colours.starts, best.channel.eight_values.starts);
    let depths = match format {
        Format::Bc1 => [
            of_depth("four_colours", colours, |it, change| change(&mut it.colour.four_colours)),
            of_depth("three_colours", colours, |it, change| {
                change(it.colour.three_colours.as_mut()?)
            }),
        ],
        Format::Bc4 => [
            of_depth("eight_values", values, |it, change| change(&mut it.channel.eight_values)),
            of_depth("six_values", values, |it, change| change(it.channel.six_values.as_mut()?)),
        ],
        _ => return of_bc7(effort),
    };
    depths.into_iter().flatten().collect()
}

fn of_bc7(effort: &Effort) -> Vec<Knob> {
    let mut knobs = vec![
        threshold("likely_shape", |effort| &mut effort.bc7.plan.thresholds.likely_shape),
        threshold("few_shapes", |effort| &mut effort.bc7.plan.thresholds.few_shapes),
        threshold("two_subsets", |effort| &mut effort.bc7.plan.thresholds.two_subsets),
        threshold("three_subsets", |effort| &mut effort.bc7.plan.thresholds.three_subsets),
        count("few_count".into(), 8, |effort| &mut effort.bc7.plan.thresholds.few_count),
    ];
    // A mode has as many variants as the format gives it: one, a channel to split off, or shapes.
    for (mode, most) in [1, 3, 3, 3, 10, 10, 10, 6, 6].into_iter().enumerate().skip(1) {
        let name = |alpha: &str| format!("{alpha}_tries[{mode}]");
        knobs.push(count(name("opaque"), most, move |effort| &mut effort.bc7.opaque_tries[mode]));
        knobs.push(count(name("translucent"), most + usize::from(mode < 4), move |effort| {
            &mut effort.bc7.translucent_tries[mode]
        }));
    }
    let plan = &effort.bc7.plan;
    knobs.extend(of_depth("first", bc7_starts(), |effort, change| {
        change(&mut effort.bc7.plan.first)
    }));
    knobs.extend(of_round("runners_up", |effort, change| {
        change(effort.bc7.plan.runners_up.as_mut()?)
    }));
    knobs.extend(of_round("smooth", |effort, change| change(effort.bc7.plan.smooth.as_mut()?)));
    for index in 0..plan.finals.len() {
        knobs.extend(of_round(&format!("finals[{index}]"), move |effort, change| {
            let finals = effort.bc7.plan.finals.to_vec().leak();
            let value = change(&mut finals[index]);
            effort.bc7.plan.finals = finals;
            value
        }));
    }
    knobs
}

/// Every guess that BC7 has, of which each depth takes the first few.
pub fn bc7_starts() -> &'static [Inset] {
    Effort::of(Quality::Best).bc7.plan.finals.last().expect("Best has finals").depth.starts
}

/// Zero and `NEVER` switch a search on or off, and stay as they are.
fn threshold(name: &str, place: fn(&mut Effort) -> &mut f32) -> Knob {
    let step = move |effort: &mut Effort, direction: i32| {
        let value = Some(place(effort)).filter(|value| **value > 0.0 && **value < f32::MAX)?;
        *value *= 1.5_f32.powi(direction);
        Some(*value)
    };
    Knob { name: name.into(), step: Box::new(step) }
}

/// A mode that is off stays off, and one that is on stays on.
fn count(name: String, most: usize, place: impl Fn(&mut Effort) -> &mut usize + 'static) -> Knob {
    let step = move |effort: &mut Effort, direction: i32| {
        move_count(Some(place(effort)).filter(|value| **value > 0)?, direction, 1..=most)
    };
    Knob { name, step: Box::new(step) }
}

fn move_count(value: &mut usize, direction: i32, range: RangeInclusive<usize>) -> Option<f32> {
    *value = value.checked_add_signed(direction as isize).filter(|n| range.contains(n))?;
    Some(*value as f32)
}

/// Changes a part of an effort, and gives the number that it moved.
type Change<'a, Part> = &'a dyn Fn(&mut Part) -> Option<f32>;

/// Applies a change to one part of an effort, if the effort has it.
trait Place<Part>: Fn(&mut Effort, Change<'_, Part>) -> Option<f32> + Copy + 'static {}
impl<Part, F: Fn(&mut Effort, Change<'_, Part>) -> Option<f32> + Copy + 'static> Place<Part> for F {}

fn knob<Part: 'static>(
    name: String,
    place: impl Place<Part>,
    step: impl Fn(&mut Part, i32) -> Option<f32> + 'static,
) -> Knob {
    let step = move |effort: &mut Effort, direction| place(effort, &|part| step(part, direction));
    Knob { name, step: Box::new(step) }
}

fn of_round(name: &str, place: impl Place<Round>) -> impl Iterator<Item = Knob> {
    let factor = knob(format!("{name}.factor"), place, |round, direction| {
        round.factor += 0.05 * direction as f32;
        Some(round.factor).filter(|&factor| factor > 0.0)
    });
    let gain = knob(format!("{name}.gain"), place, |round, direction| {
        round.gain += 2.0 * direction as f32;
        Some(round.gain)
    });
    let depth = of_depth(name, bc7_starts(), move |effort, change| {
        place(effort, &|round| change(&mut round.depth))
    });
    [factor, gain].into_iter().chain(depth)
}

fn of_depth(name: &str, starts: &'static [Inset], place: impl Place<Depth>) -> [Knob; 3] {
    [
        knob(format!("{name} starts"), place, move |depth, direction| {
            let mut count = depth.starts.len();
            let value = move_count(&mut count, direction, 1..=starts.len());
            depth.starts = &starts[..count];
            value
        }),
        knob(format!("{name} refits"), place, |depth, direction| {
            move_count(&mut depth.refits, direction, 0..=4)
        }),
        knob(format!("{name} polishes"), place, |depth, direction| {
            depth.reach = depth.reach.max(1);
            move_count(&mut depth.polishes, direction, 0..=4)
        }),
    ]
}

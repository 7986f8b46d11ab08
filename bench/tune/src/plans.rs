//! Moves each number of BC7's plans, one at a time, for as long as that pays.
//!
//! A change pays if its gain in PSNR outweighs its time at the quality's *price*: the decibels that a
//! doubling of time buys on the way to the next quality. A plan that no change improves lies on the
//! best curve of PSNR against time that these numbers can reach from where they are.

use bcn_encode::Quality;
use bcn_encode::tuning::{Effort, Round};

use crate::trial::Trial;

const QUALITIES: [Quality; 5] =
    [Quality::Fastest, Quality::Fast, Quality::Balanced, Quality::High, Quality::Best];
/// A change must be worth this many doublings of time, so that noise moves nothing.
const MARGIN: f64 = 0.04;
const MOST_STEPS: usize = 4;

/// One number. `step` moves it up or down and gives its value, or `None` where it cannot move.
struct Knob {
    name: String,
    step: Box<Step>,
}

type Step = dyn Fn(&mut Effort, i32) -> Option<f32>;

pub fn derive(trial: &Trial<'_>) {
    println!("| BC7 | Number | Current | Derived | dB | Time |\n|---|---|--:|--:|--:|--:|");
    for (rank, quality) in QUALITIES.into_iter().enumerate() {
        let [lower, upper] = [0, 1].map(|next| *Effort::of(QUALITIES[rank.min(3) + next]));
        let price = (trial.psnr(upper) - trial.psnr(lower)) / trial.time_ratio(upper, lower).log2();
        let current = *Effort::of(quality);
        let mut derived = current;
        for knob in knobs(&current) {
            let Some(before) = (knob.step)(&mut derived, 0) else { continue };
            let moved = climb(trial, &knob, derived, price);
            derived = moved.unwrap_or(derived);
            let after = (knob.step)(&mut derived, 0).unwrap_or(before);
            println!("| {quality:?} | {} | {before} | {after:.3} | | |", knob.name);
        }
        let gain = trial.psnr(derived) - trial.psnr(current);
        let time = trial.time_ratio(derived, current);
        println!("| **{quality:?}** | all, at {price:.2} dB | | | {gain:+.3} | {time:.2}x |");
    }
}

fn climb(trial: &Trial<'_>, knob: &Knob, start: Effort, price: f64) -> Option<Effort> {
    let step_if_it_pays = |from: Effort, direction: i32| {
        let mut to = from;
        (knob.step)(&mut to, direction)?;
        let doublings = trial.time_ratio(to, from).log2();
        (trial.psnr(to) - trial.psnr(from) > price * (doublings + MARGIN)).then_some(to)
    };
    [1, -1].into_iter().find_map(|direction| {
        let first = step_if_it_pays(start, direction);
        std::iter::successors(first, |&from| step_if_it_pays(from, direction))
            .take(MOST_STEPS)
            .last()
    })
}

fn knobs(effort: &Effort) -> Vec<Knob> {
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
    knobs.extend(of_round("runners_up", |effort| effort.bc7.plan.runners_up.as_mut()));
    for index in 0..effort.bc7.plan.finals.len() {
        let name = format!("finals[{index}].factor");
        let step = move |effort: &mut Effort, direction: i32| {
            let finals = effort.bc7.plan.finals.to_vec().leak();
            finals[index].factor += 0.04 * direction as f32;
            effort.bc7.plan.finals = finals;
            Some(finals[index].factor).filter(|&factor| factor < 1.0)
        };
        knobs.push(Knob { name, step: Box::new(step) });
    }
    knobs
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
        let value = Some(place(effort)).filter(|value| **value > 0)?;
        *value = value.checked_add_signed(direction as isize).filter(|n| (1..=most).contains(n))?;
        Some(*value as f32)
    };
    Knob { name, step: Box::new(step) }
}

fn of_round(name: &str, place: fn(&mut Effort) -> Option<&mut Round>) -> [Knob; 2] {
    let knob = |field: &str, of: fn(&mut Round) -> &mut f32, size: f32| {
        let step = move |effort: &mut Effort, direction: i32| {
            let value = of(place(effort)?);
            *value += size * direction as f32;
            Some(*value)
        };
        Knob { name: format!("{name}.{field}"), step: Box::new(step) }
    };
    [knob("factor", |round| &mut round.factor, 0.08), knob("gain", |round| &mut round.gain, 2.0)]
}

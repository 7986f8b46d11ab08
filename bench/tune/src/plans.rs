//! Moves each number of a format's plans, one at a time, for as long as that pays.
//!
//! A change pays if its gain in PSNR outweighs its time at the quality's *price*: the decibels that a
//! doubling of time buys on the way to the next quality. A plan that no change improves lies on the
//! best curve of PSNR against time that these numbers can reach from where they are.

use bcn_encode::Quality;
use bcn_encode::tuning::Effort;

use crate::gap::Gap;
use crate::knobs::{self, Knob};
use crate::trial::Trial;

/// A change must be worth this many doublings of time, so that noise moves nothing.
const MARGIN: f64 = 0.04;
const MOST_STEPS: usize = 4;

pub fn derive(trial: &Trial<'_>) -> Vec<Gap> {
    let format = format!("{:?}", trial.format).to_uppercase();
    println!("| {format} | Number | Current | Derived |\n|---|---|--:|--:|");
    let gaps = Quality::ALL.into_iter().enumerate().map(|(rank, quality)| {
        let [lower, upper] = [0, 1].map(|next| *Effort::of(Quality::ALL[rank.min(3) + next]));
        let price = (trial.psnr(upper) - trial.psnr(lower)) / trial.time_ratio(upper, lower).log2();
        let current = *Effort::of(quality);
        let mut derived = current;
        for knob in knobs::all(trial.format, &current) {
            let value = |mut effort| (knob.step)(&mut effort, 0);
            let Some(before) = value(derived) else { continue };
            derived = climb(trial, &knob, derived, price).unwrap_or(derived);
            let after = value(derived).unwrap_or(before);
            println!("| {quality:?} | {} | {} | {} |", knob.name, show(before), show(after));
        }
        let (gain, time) =
            (trial.psnr(derived) - trial.psnr(current), trial.time_ratio(derived, current));
        Gap {
            what: format!(
                "{format} {quality:?}: {gain:+.3} dB in {time:.2}x the time, at {price:.2} dB a doubling"
            ),
            decibels: gain - price * time.log2(),
        }
    });
    let gaps = gaps.collect();
    println!();
    gaps
}

fn show(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

fn climb(trial: &Trial<'_>, knob: &Knob, start: Effort, price: f64) -> Option<Effort> {
    let step_if_it_pays = |(from, psnr): (Effort, f64), direction: i32| {
        let mut to = from;
        (knob.step)(&mut to, direction)?;
        // A number that changes no block could only follow the clock's noise.
        let reached = Some(trial.psnr(to)).filter(|&reached| reached != psnr)?;
        let doublings = trial.time_ratio(to, from).log2();
        (reached - psnr > price * (doublings + MARGIN)).then_some((to, reached))
    };
    let start = (start, trial.psnr(start));
    let climbed = [1, -1].into_iter().find_map(|direction| {
        let first = step_if_it_pays(start, direction);
        std::iter::successors(first, |&from| step_if_it_pays(from, direction))
            .take(MOST_STEPS)
            .last()
    });
    climbed.map(|(effort, _)| effort)
}

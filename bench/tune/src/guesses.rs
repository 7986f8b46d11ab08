//! Grows a list of first guesses, each time by the one that most raises the mean PSNR.

use bcn_encode::tuning::{Depth, Effort, Inset};
use bcn_encode::{Format, Quality};

use crate::gap::Gap;
use crate::knobs::bc7_starts;
use crate::trial::Trial;

/// The insets tried at each end, in positions. The best is then moved in finer steps.
const COARSE: [f32; 8] = [-1.1, -0.6, -0.25, 0.1, 0.6, 1.2, 1.9, 3.0];
const FINE_STEPS: [f32; 2] = [0.15, 0.05];

/// The gap is the widest at any length, since each quality takes the start of the list.
pub fn derive(trial: &Trial<'_>) -> Gap {
    let best = Effort::of(Quality::Best);
    let (name, current) = match trial.format {
        Format::Bc1 => ("COLOUR_STARTS", best.colour.four_colours.starts),
        Format::Bc4 => ("CHANNEL_STARTS", best.channel.eight_values.starts),
        _ => ("BC7_STARTS", bc7_starts()),
    };
    println!("| {name} | Derived | dB | Current | dB |\n|--:|---|--:|---|--:|");
    let (mut derived, mut decibels) = (Vec::new(), f64::MIN);
    for length in 1..=current.len() {
        let (psnr, guess) = best_addition(trial, &derived);
        derived.push(guess);
        let current_psnr = trial.psnr(starting_from(&current[..length]));
        decibels = decibels.max(psnr - current_psnr);
        let current = current[length - 1];
        println!("| {length} | {guess:.2?} | {psnr:.3} | {current:.2?} | {current_psnr:.3} |");
    }
    println!();
    Gap { what: name.into(), decibels }
}

fn best_addition(trial: &Trial<'_>, list: &[Inset]) -> (f64, Inset) {
    let best_of = |firsts: &[f32], seconds: &[f32]| {
        let guesses = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
        guesses
            .map(|guess| (trial.psnr(starting_from(&[list, &[guess]].concat())), guess))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are guesses")
    };
    FINE_STEPS.into_iter().fold(best_of(&COARSE, &COARSE), |(_, around), step| {
        let [firsts, seconds] = around.map(|inset| [inset - step, inset, inset + step]);
        best_of(&firsts, &seconds)
    })
}

/// `Fast`, with these guesses in every format, and no refit or polish that would hide their effect.
fn starting_from(starts: &[Inset]) -> Effort {
    let (mut effort, depth) = (*Effort::of(Quality::Fast), Depth::new(starts.to_vec().leak()));
    effort.colour.four_colours = depth;
    effort.channel.eight_values = depth;
    effort.bc7.plan.first = depth;
    effort
}

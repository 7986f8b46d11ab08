//! How far the numbers in the source are from those that were derived.

use anyhow::{Result, ensure};

/// The distance that `docs/encoder.md` promises, in decibels.
const MOST: f64 = 0.1;

pub struct Gap {
    pub what: String,
    /// The mean PSNR that the derived numbers gain, less what their extra time would buy.
    pub decibels: f64,
}

/// Prints the gaps, and fails if the source should take the derived numbers.
pub fn judge(gaps: &[Gap]) -> Result<()> {
    println!("| Numbers | The derived ones are better by |\n|---|--:|");
    for Gap { what, decibels } in gaps {
        println!("| {what} | {decibels:+.3} dB |");
    }
    let wide = gaps.iter().filter(|gap| gap.decibels > MOST).count();
    ensure!(wide == 0, "on these textures, {wide} of the gaps are over {MOST} dB");
    Ok(())
}

//! The clock and the table that benchmarks share.

pub mod table;

use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;

/// Seconds that one run took.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// Summed over all threads of this process.
    pub cpu: f64,
    pub wall: f64,
}

/// Times one call. Dropping its result is not counted.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Timing) {
    let (wall, cpu) = (Instant::now(), ProcessTime::now());
    let result = black_box(work());
    (result, Timing { cpu: cpu.elapsed().as_secs_f64(), wall: wall.elapsed().as_secs_f64() })
}

/// The best time of each contender. Rounds are interleaved, so a noisy spell hits all alike.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [Timing; N] {
    let mut best = [Timing { cpu: f64::INFINITY, wall: f64::INFINITY }; N];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let ((), timing) = time(contender);
            *best = Timing { cpu: best.cpu.min(timing.cpu), wall: best.wall.min(timing.wall) };
        }
    }
    best
}

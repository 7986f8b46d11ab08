//! Figures as the tables show them.

use measure::Timing;

pub fn milliseconds(Timing { wall, cpu }: Timing) -> String {
    format!("{:.1} | {:.1}", wall * 1e3, cpu * 1e3)
}

pub fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

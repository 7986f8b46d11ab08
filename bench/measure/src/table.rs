//! The Markdown table of results.

use anyhow::{Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Ratio,
    Bytes,
    Decibels,
    /// The only one of which more is better.
    Gain,
    BytesPerSecond,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Ratio => format!("{value:.3}"),
            Self::Bytes => format!("{:.1} kB", value / 1e3),
            Self::Decibels => format!("{value:.2} dB"),
            Self::Gain => format!("{value:.2}x"),
            Self::BytesPerSecond => format!("{:.0} MB/s", value / 1e6),
        }
    }

    fn meets(self, value: f64, target: f64) -> bool {
        if self == Self::Gain { value >= target } else { value <= target }
    }
}

pub struct Table {
    missed: Vec<String>,
}

impl Table {
    pub fn start() -> Self {
        println!("| Measure | Result | Required | Goal | Meets |\n|---|--:|--:|--:|---|");
        Self { missed: Vec::new() }
    }

    pub fn row(&mut self, name: &str, unit: Unit, value: f64, [required, goal]: [f64; 2]) {
        let meets = match (unit.meets(value, goal), unit.meets(value, required)) {
            (true, _) => "the goal",
            (false, true) => "what is required",
            (false, false) => {
                self.missed.push(name.into());
                "neither"
            }
        };
        let [value, required, goal] = [value, required, goal].map(|value| unit.show(value));
        println!("| {name} | {value} | {required} | {goal} | {meets} |");
    }

    /// A figure without a target.
    pub fn note(&self, name: &str, unit: Unit, value: f64) {
        println!("| {name} | {} | | | |", unit.show(value));
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.missed.is_empty(), "missed: {}", self.missed.join("; "));
        Ok(())
    }
}

//! Runs the program, and opens what it writes with independent readers.

mod failure;
mod kinds;
mod success;

use std::fs;
use std::process::Command;

use image::{Rgba, RgbaImage};
use tempfile::TempDir;

/// A folder to run in, holding `in.png`.
struct Scratch(TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn with(image: &RgbaImage) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        image.save(scratch.0.path().join("in.png")).unwrap();
        scratch
    }

    fn run(&self, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bcn"));
        let output =
            command.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.stderr);
        outcome
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// One level of a texture, through `bcn decode`.
    fn decoded(&self, name: &str, level: u32) -> RgbaImage {
        self.succeed(&format!("decode {name} -o decoded.png --level {level}"));
        image::load_from_memory(&self.read("decoded.png")).unwrap().into_rgba8()
    }
}

fn gradient(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba([(4 * x + y) as u8, (200 - 3 * x) as u8, 90, 255])
    })
}

fn psnr(a: &[u8], b: &[u8], channels: usize) -> f64 {
    assert_eq!(a.len(), b.len());
    let pairs = a.iter().zip(b).enumerate().filter(|(index, _)| index % 4 < channels);
    let error: f64 = pairs.map(|(_, (a, b))| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * (a.len() / 4 * channels) as f64 / error).log10()
}

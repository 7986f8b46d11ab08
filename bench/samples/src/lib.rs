//! The images that the encoders are given.

pub mod table;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bcn_encode::{Channels, Format};
use lysa_pixels::{Image, Kind};

/// What a lossless image adds to the mean.
pub const HIGHEST_PSNR: f64 = 100.0;

const TILE: usize = 32;
const MOSAIC_TILES: usize = 8;

/// RGBA8 pixels whose sides are multiples of 4.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub rgba: &'a [u8],
    pub width: u32,
    pub height: u32,
}

pub struct Sample {
    rgba: Vec<u8>,
    width: u32,
    height: u32,
    pub opaque: bool,
    is_normal_map: bool,
}

impl Sample {
    pub fn surface(&self) -> Surface<'_> {
        Surface { rgba: &self.rgba, width: self.width, height: self.height }
    }

    /// The channels whose error counts in `format`.
    pub fn channels(&self, format: Format) -> Channels {
        match format {
            Format::Bc4 => Channels::R,
            Format::Bc5 => Channels::Rg,
            _ if self.opaque => Channels::Rgb,
            _ => Channels::Rgba,
        }
    }

    /// At most `most` tiles a side, spread evenly over the image and kept on its block grid.
    fn new(image: &Image, name: &str, most: usize) -> Self {
        let origins = |side: u32| -> Vec<usize> {
            let tiles = side as usize / TILE;
            let count = tiles.min(most);
            (0..count).map(|index| (2 * index + 1) * tiles / (2 * count) * TILE).collect()
        };
        let (lefts, tops) = (origins(image.width), origins(image.height));
        let mut rgba = Vec::new();
        for y in tops.iter().flat_map(|&top| top..top + TILE) {
            for left in &lefts {
                rgba.extend(&image.rgba[4 * (y * image.width as usize + left)..][..4 * TILE]);
            }
        }
        Self {
            opaque: rgba.chunks(4).all(|pixel| pixel[3] == 255),
            rgba,
            width: (lefts.len() * TILE) as u32,
            height: (tops.len() * TILE) as u32,
            is_normal_map: name.to_lowercase().contains("normal"),
        }
    }
}

/// Every PNG and JPEG in `folder` that holds a tile, in order of name.
pub fn load(folder: &Path, whole: bool) -> Result<Vec<Sample>> {
    let entries = fs::read_dir(folder).with_context(|| {
        format!("cannot list {}; give a folder of PNG or JPEG textures", folder.display())
    })?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut samples = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        let context = || format!("cannot read {}", path.display());
        let file = fs::read(path).with_context(context)?;
        if matches!(Kind::of(&file), Some(Kind::Png | Kind::Jpeg)) {
            let image = lysa_pixels::decode(&file).with_context(context)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            samples.push(Sample::new(&image, &name, if whole { usize::MAX } else { MOSAIC_TILES }));
        }
    }
    samples.retain(|sample| !sample.rgba.is_empty());
    ensure!(
        !samples.is_empty(),
        "{} has no PNG or JPEG of at least {TILE}x{TILE}",
        folder.display()
    );
    Ok(samples)
}

/// The samples that a format is meant for, with a description. If there are none, all of them.
pub fn suited(samples: &[Sample], format: Format) -> (Vec<&Sample>, &'static str) {
    let (suits, what): (fn(&&Sample) -> bool, _) = match format {
        Format::Bc1 => (|sample| sample.opaque, "opaque images"),
        Format::Bc3 => (|sample| !sample.opaque, "images with alpha"),
        Format::Bc4 => (|sample| sample.opaque && !sample.is_normal_map, "red channels"),
        Format::Bc5 => (|sample| sample.is_normal_map, "normal maps"),
        _ => (|_| true, "images"),
    };
    let chosen: Vec<_> = samples.iter().filter(suits).collect();
    if chosen.is_empty() { (samples.iter().collect(), "images") } else { (chosen, what) }
}

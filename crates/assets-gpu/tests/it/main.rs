//! Uploads on every kind of device that this machine can open, read back by sampling.

mod cooked;
mod devices;
mod images;
mod models;
mod readback;
mod reload;
mod scenes;
mod textures;

use std::io::Cursor;

use lysa_assets_format::{ImageFormat, RowPitch, write};

/// An image of random blocks.
struct TestImage {
    format: ImageFormat,
    width: u32,
    height: u32,
    levels: Vec<Vec<u8>>,
}

impl TestImage {
    /// With every level down to 1x1.
    fn new(format: ImageFormat, width: u32, height: u32) -> Self {
        let mut random = fastrand::Rng::with_seed((format.0 + width).into());
        let is_float = [ImageFormat::RGBA16_FLOAT, ImageFormat::RGBA32_FLOAT].contains(&format);
        // Without this bit no exponent is all ones, so every float is finite.
        let mask = if is_float { 0xbf } else { 0xff };
        let levels = (0..=width.max(height).ilog2()).map(|level| {
            let layout =
                RowPitch::Tight.layout(format.texture_format().unwrap(), width, height, level);
            let mut bytes: Vec<u8> =
                (0..layout.tight_len()).map(|_| random.u8(..) & mask).collect();
            if [ImageFormat::BC1, ImageFormat::BC1_SRGB].contains(&format) {
                // A greater first colour leaves no holes, so alpha or none makes no difference.
                bytes
                    .chunks_mut(8)
                    .for_each(|block| (block[1], block[3]) = (block[1] | 128, block[3] & 127));
            }
            bytes
        });
        Self { format, width, height, levels: levels.collect() }
    }

    fn without_top_levels(&self, count: usize) -> Self {
        let (width, height) = (self.width >> count, self.height >> count);
        Self { format: self.format, width, height, levels: self.levels[count..].to_vec() }
    }
}

fn write_file(mut scene: write::Scene<'_>, images: &[TestImage]) -> Vec<u8> {
    scene.images = (images.iter())
        .map(|&TestImage { width, height, ref levels, .. }| write::Image {
            name: "noise",
            width,
            height,
            level_count: levels.len() as u32,
        })
        .collect();
    let mut writer = write::Writer::new(Cursor::new(Vec::new()), &scene).unwrap();
    for image in images {
        writer.write_image(image.format, &image.levels).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

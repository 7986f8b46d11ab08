//! The reader, the writer and the scene graph, through the public API.

mod hostile;
mod images;
mod poses;
mod round_trip;
mod samples;
mod scene;
mod whole;
mod whole_damaged;
mod writer;

use std::io::Cursor;

use lysa_assets_format::{ImageFormat, RowPitch, write};

/// Bytes that differ from level to level and from row to row.
fn blocks(image: &write::Image<'_>, format: ImageFormat) -> Vec<Vec<u8>> {
    let level = |level| {
        let layout = RowPitch::Tight.layout(
            format.texture_format().unwrap(),
            image.width,
            image.height,
            level,
        );
        let mut random = fastrand::Rng::with_seed(level.into());
        (0..layout.tight_len()).map(|_| random.u8(..)).collect()
    };
    (0..image.level_count).map(level).collect()
}

fn write_file(scene: &write::Scene<'_>, format: ImageFormat) -> Vec<u8> {
    let mut writer = write::Writer::new(Cursor::new(Vec::new()), scene).unwrap();
    for image in &scene.images {
        writer.write_image(format, blocks(image, format)).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn patched(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

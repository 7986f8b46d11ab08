//! Images, whose records are completed as their pixels arrive.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::io::{self, Write};

use zerocopy::{FromZeros, IntoBytes};

use super::scene::Image;
use crate::{ContentHash, ImageFormat, LevelLayout, RowPitch, raw};

/// The format, the offsets and the hash stay zero until the pixels arrive.
#[derive(Debug)]
pub struct PlannedImage {
    pub name: String,
    pub pixels: raw::Pixels,
    mips: Vec<raw::Mip>,
    pub row_pitch: RowPitch,
    /// Each level starts at a multiple of this.
    alignment: u64,
    pub hash: ContentHash,
}

impl PlannedImage {
    pub fn new(image: &Image<'_>, row_pitch: RowPitch, alignment: u64) -> Self {
        let pixels = raw::Pixels {
            width: image.width.into(),
            height: image.height.into(),
            level_count: image.level_count.into(),
            ..FromZeros::new_zeroed()
        };
        let mips = vec![raw::Mip::new_zeroed(); image.level_count as usize];
        Self { name: image.name.into(), pixels, mips, row_pitch, alignment, hash: ContentHash(0) }
    }

    /// Writes checked levels at `offset`, and returns the bytes that they take.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        offset: u64,
        format: ImageFormat,
        levels: &[&[u8]],
        layouts: &[LevelLayout],
    ) -> io::Result<u64> {
        let mut size = 0;
        for ((level, layout), mip) in levels.iter().zip(layouts).zip(&mut self.mips) {
            *mip = raw::Mip { offset: size.into(), size: layout.padded_len().into() };
            size += write_level(out, level, layout, self.alignment)?;
        }
        self.pixels.format.set(format.0);
        self.pixels.data_offset.set(offset);
        self.pixels.data_size.set(size);
        Ok(size)
    }

    /// What follows the name in either kind of record, with `origin` added to the offset.
    pub fn push_pixels(&self, bytes: &mut Vec<u8>, origin: u64) {
        let data_offset = (origin + self.pixels.data_offset.get()).into();
        bytes.extend_from_slice(raw::Pixels { data_offset, ..self.pixels }.as_bytes());
        bytes.extend_from_slice(self.mips.as_bytes());
    }
}

pub fn write_zeros(out: &mut impl Write, len: u64) -> io::Result<()> {
    out.write_all(&[0; crate::LEVEL_ALIGNMENT as usize][..len as usize])
}

/// Returns the bytes written, which bring the output to where the next level may start.
fn write_level(
    out: &mut impl Write,
    blocks: &[u8],
    layout: &LevelLayout,
    alignment: u64,
) -> io::Result<u64> {
    match layout.pitch - layout.row_bytes {
        0 => out.write_all(blocks)?,
        padding => blocks.chunks(layout.row_bytes as usize).try_for_each(|row| {
            out.write_all(row)?;
            write_zeros(out, padding)
        })?,
    }
    let aligned = layout.padded_len().next_multiple_of(alignment);
    write_zeros(out, aligned - layout.padded_len())?;
    Ok(aligned)
}

//! The end of the whole model, which can only be written once the images are known.

use alloc::string::String;
use alloc::vec::Vec;

use zerocopy::IntoBytes;

use super::images::PlannedImage;
use super::records::count;
use crate::model::tables::IMAGES_TAG;
use crate::{raw, tag};

/// What is kept of the whole model until the images are known. Places are offsets in the file.
#[derive(Debug)]
pub struct Tail {
    /// All but the chunk of images.
    pub chunks: Vec<u8>,
    /// Each image's name, and its index in the writer's.
    pub images: Vec<(String, usize)>,
    pub start: u64,
    pub chunks_at: u64,
    /// `None` in version 2.
    pub lysa: Option<LysaParts>,
}

#[derive(Debug)]
pub struct LysaParts {
    pub tangents: u64,
    /// They follow the tail, so they wait for its images.
    pub keys: Vec<u8>,
    pub image_data_at: u64,
}

impl Tail {
    /// All chunks and the trailer. Their length does not depend on what is known so far.
    pub fn ending(&self, planned: &[PlannedImage], own_images: usize) -> Vec<u8> {
        let mut table = count(self.images.len()).to_bytes().to_vec();
        for &(ref name, index) in &self.images {
            let image = &planned[index];
            table.extend(count(name.len()).to_bytes());
            table.extend(name.as_bytes());
            table.extend(image.hash.0.to_le_bytes());
            table.push(tag::pitch_code(image.row_pitch));
            let lysa = self.lysa.as_ref().filter(|_| index >= own_images);
            image.push_pixels(&mut table, lysa.map_or(0, |lysa| lysa.image_data_at));
        }
        let header = raw::Chunk { tag: IMAGES_TAG, len: (table.len() as u64).into() };
        let mut bytes = [header.as_bytes(), &table, &self.chunks].concat();

        let len = bytes.len() as u64;
        let end = self.chunks_at + len + size_of::<raw::Trailer>() as u64;
        let trailer = raw::Trailer {
            tail_len: end.saturating_sub(self.start).into(),
            chunks_len: len.into(),
            checksum: crc32fast::hash(&bytes).into(),
            pad0: [0; _],
            magic: raw::TRAILER_MAGIC,
        };
        bytes.extend(trailer.as_bytes());
        bytes
    }
}

//! The order in which a file is written.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use zerocopy::{FromZeros, IntoBytes};

use super::chunks::{Chunks, Stored, StreamBytes};
use super::images::{PlannedImage, write_zeros};
use super::model::{Model, ModelImage, check_model, same_images};
use super::scene::Scene;
use super::tail::{LysaParts, Tail};
use super::{buffers, check, records};
use crate::{ContentHash, ImageFormat, LEVEL_ALIGNMENT, RowPitch, raw};

const BUFFER_LEN: usize = 256 << 10;
const HEADER_LEN: u64 = size_of::<raw::Header>() as u64;
const VECTOR_LEN: u64 = size_of::<raw::Vector>() as u64;

/// Why a file could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The scene or an image cannot be stored. The text says which part, and why.
    #[error("{0}")]
    Invalid(String),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes one file. It buffers, so the output need not.
#[derive(Debug)]
pub struct Writer<W: Write + Seek> {
    out: BufWriter<W>,
    /// Where the file starts in the output.
    origin: u64,
    /// In the order of their pixels: the whole model's own, then Lysa's.
    images: Vec<PlannedImage>,
    own_images: usize,
    images_written: usize,
    /// What the next image's record calls its offset.
    next_image: u64,
    tail: Option<Tail>,
    stream_bytes: StreamBytes,
}

impl<W: Write + Seek> Writer<W> {
    /// Checks `scene` and writes everything but the pixels, from the output's current position.
    pub fn new(out: W, scene: &Scene<'_>) -> Result<Self, WriteError> {
        check::scene(scene).map_err(WriteError::Invalid)?;
        Self::without_tail(out, scene)
    }

    /// Like [`new`](Self::new), with the whole model in the file's tail, where Lysa does not look.
    ///
    /// Only the tables that differ from `Model::from(scene)` are stored, and only the geometry that
    /// `scene` lacks. If nothing differs, there is no tail. The pixels then follow in this order:
    /// each [`ModelImage::Own`] of `model`, then each image of `scene`.
    pub fn with_model(out: W, scene: &Scene<'_>, model: &Model<'_>) -> Result<Self, WriteError> {
        check::scene(scene).map_err(WriteError::Invalid)?;
        let chunks = Chunks::new(model, &Model::from(scene));
        if chunks.is_empty() && same_images(model, scene) {
            return Self::without_tail(out, scene);
        }
        check_whole(model, &chunks, scene)?;
        let mut writer = Self::start(out, scene, &model.images)?;
        let buffers_at = writer.write_lysa_view(scene, true)?;
        let surfaces = scene.meshes.iter().flat_map(|mesh| &mesh.surfaces);
        let tangents = surfaces.map(|surface| surface.tangents.len() as u64).sum();
        let mut lysa = LysaParts { tangents, keys: Vec::new(), image_data_at: 0 };
        buffers::write_keys(&mut lysa.keys, scene)?;
        writer.open_tail(model, chunks, Some(lysa), || Stored::in_buffers(scene, buffers_at))
    }

    /// Starts a version 2 file, which holds `model` alone and which Lysa refuses. All its images
    /// must be [`ModelImage::Own`].
    pub fn version_2(out: W, model: &Model<'_>) -> Result<Self, WriteError> {
        let (scene, chunks) = (Scene::default(), Chunks::new(model, &Model::default()));
        check_whole(model, &chunks, &scene)?;
        let mut writer = Self::start(out, &scene, &model.images)?;
        write_zeros(&mut writer.out, HEADER_LEN)?;
        writer.open_tail(model, chunks, None, Stored::default)
    }

    fn without_tail(out: W, scene: &Scene<'_>) -> Result<Self, WriteError> {
        let mut writer = Self::start(out, scene, &[])?;
        writer.write_lysa_view(scene, false)?;
        buffers::write_keys(&mut writer.out, scene)?;
        Ok(writer)
    }

    fn start(mut out: W, scene: &Scene<'_>, whole: &[ModelImage<'_>]) -> io::Result<Self> {
        let own = whole.iter().filter_map(|image| match image {
            ModelImage::Own(image) => Some(PlannedImage::new(image, RowPitch::Tight, 1)),
            ModelImage::Lysa { .. } => None,
        });
        let lysa = |image| PlannedImage::new(image, scene.row_pitch, LEVEL_ALIGNMENT);
        let images: Vec<_> = own.chain(scene.images.iter().map(lysa)).collect();
        Ok(Self {
            origin: out.stream_position()?,
            out: BufWriter::with_capacity(BUFFER_LEN, out),
            own_images: images.len() - scene.images.len(),
            images,
            images_written: 0,
            next_image: 0,
            tail: None,
            stream_bytes: StreamBytes::default(),
        })
    }

    /// Writes the records and the buffers, and returns where the buffers start.
    fn write_lysa_view(&mut self, scene: &Scene<'_>, has_tail: bool) -> io::Result<u64> {
        let records = records::all(scene, &self.lysa_image_table(), has_tail);
        self.out.write_all(&records)?;
        buffers::write_geometry(&mut self.out, scene)?;
        Ok(records.len() as u64)
    }

    fn open_tail(
        mut self,
        model: &Model<'_>,
        chunks: Chunks<'_>,
        lysa: Option<LysaParts>,
        stored: impl FnOnce() -> Stored,
    ) -> Result<Self, WriteError> {
        let start = self.out.stream_position()? - self.origin;
        let (chunks, written) = chunks.write_streams(&mut self.out, start, stored)?;
        let mut own = 0..;
        let images = model.images.iter().map(|image| match *image {
            ModelImage::Lysa { name, index } => (name.into(), self.own_images + index),
            ModelImage::Own(image) => (image.name.into(), own.next().unwrap_or_default()),
        });
        self.tail = Some(Tail { chunks, images: images.collect(), start, chunks_at: 0, lysa });
        (self.next_image, self.stream_bytes) = (start + written.total(), written);
        self.close_tail_when_full()?;
        Ok(self)
    }

    /// After the last of the model's own images, leaves room for the chunks and goes on with Lysa's.
    fn close_tail_when_full(&mut self) -> Result<(), WriteError> {
        let Some(tail) = &mut self.tail else { return Ok(()) };
        if self.images_written != self.own_images {
            return Ok(());
        }
        let room = tail.ending(&self.images, self.own_images);
        let unpadded = self.next_image - tail.start + room.len() as u64;
        let padding = unpadded.next_multiple_of(VECTOR_LEN) - unpadded;
        write_zeros(&mut self.out, padding)?;
        self.out.write_all(&room)?;
        tail.chunks_at = self.next_image + padding;
        self.next_image = 0;
        if let Some(lysa) = &mut tail.lysa {
            let vectors = lysa.tangents + (unpadded + padding) / VECTOR_LEN;
            check::countable("tangent and tail", vectors).map_err(WriteError::Invalid)?;
            let keys = core::mem::take(&mut lysa.keys);
            self.out.write_all(&keys)?;
            lysa.image_data_at = tail.chunks_at + (room.len() + keys.len()) as u64;
        }
        Ok(())
    }

    /// What the whole model's own streams take. Those that it shares with Lysa's view take nothing.
    pub fn stream_bytes(&self) -> StreamBytes {
        self.stream_bytes
    }

    /// Writes the next image and returns the bytes that it takes in the file.
    ///
    /// `levels` are its mip levels, largest first, each with tight rows of blocks. The writer adds
    /// the padding. An image that is refused leaves the writer as it was.
    pub fn write_image(
        &mut self,
        format: impl Into<ImageFormat>,
        levels: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<u64, WriteError> {
        let (index, format) = (self.images_written, format.into());
        let invalid = |cause| WriteError::Invalid(format!("image {index}: {cause}"));
        let image =
            self.images.get_mut(index).ok_or_else(|| invalid("it is not in the scene".into()))?;
        if index >= self.own_images && format.texture_format().is_some_and(|f| f.lysa().is_none()) {
            return Err(invalid(format!("Lysa cannot load {format}")));
        }
        let owned: Vec<_> = levels.into_iter().collect();
        let levels: Vec<&[u8]> = owned.iter().map(AsRef::as_ref).collect();
        let layouts =
            check::levels(&image.pixels, format, image.row_pitch, &levels).map_err(invalid)?;

        let size = image.write(&mut self.out, self.next_image, format, &levels, &layouts)?;
        if self.tail.is_some() {
            image.hash = ContentHash::of(&image.pixels, levels.into_iter());
        }
        self.next_image += size;
        self.images_written += 1;
        self.close_tail_when_full()?;
        Ok(size)
    }

    /// Completes the file and returns the output, flushed and positioned at the file's end.
    pub fn finish(mut self) -> Result<W, WriteError> {
        let (written, expected) = (self.images_written, self.images.len());
        if written < expected {
            return Err(WriteError::Invalid(format!(
                "{written} of {expected} images were written"
            )));
        }
        let end = self.out.stream_position()?;
        self.overwrite(HEADER_LEN, &self.lysa_image_table())?;
        if let Some(tail) = self.tail.take() {
            let ending = tail.ending(&self.images, self.own_images);
            self.overwrite(tail.chunks_at, &ending)?;
            let tail_end = tail.chunks_at + ending.len() as u64;
            match tail.lysa {
                Some(LysaParts { tangents, .. }) => {
                    let count = (tangents + (tail_end - tail.start) / VECTOR_LEN) as u32;
                    self.overwrite(tail.start - tangents * VECTOR_LEN - 4, &count.to_le_bytes())?;
                }
                None => self.overwrite(0, header_of_version_2(tail_end).as_bytes())?,
            }
        }
        self.out.seek(SeekFrom::Start(end))?;
        self.out.flush()?;
        Ok(self.out.into_inner().map_err(io::IntoInnerError::into_error)?)
    }

    fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.out.seek(SeekFrom::Start(self.origin + offset))?;
        self.out.write_all(bytes)
    }

    fn lysa_image_table(&self) -> Vec<u8> {
        let mut table = Vec::new();
        for image in &self.images[self.own_images..] {
            table.extend_from_slice(records::name(&image.name).as_bytes());
            image.push_pixels(&mut table, 0);
        }
        table
    }
}

fn check_whole(
    model: &Model<'_>,
    chunks: &Chunks<'_>,
    scene: &Scene<'_>,
) -> Result<(), WriteError> {
    if !chunks.is_countable() {
        let cause = "the whole model's tables, or one of its streams, do not fit in 32 bits";
        return Err(WriteError::Invalid(cause.into()));
    }
    check_model(model, scene).map_err(WriteError::Invalid)
}

fn header_of_version_2(file_len: u64) -> raw::Header {
    raw::Header {
        magic: raw::MAGIC,
        has_tail: 1,
        version: raw::VERSION_2.into(),
        headers_size: file_len.into(),
        ..FromZeros::new_zeroed()
    }
}

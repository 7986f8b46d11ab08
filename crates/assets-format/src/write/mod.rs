//! A streaming writer.
//!
//! Describe the [`Scene`] with borrowed slices. [`Writer::new`] writes all of it but the pixels,
//! after which the geometry can be dropped. Then hand over the images one at a time, in order; only
//! their sizes must be known beforehand.
//!
//! The writer refuses whatever the reader would. What only Lysa needs, such as tangents and unique
//! clip names, is up to the caller; `lysa-convert` sees to it.
//!
//! ```
//! use lysa_assets_format::write::{Image, Scene, Writer};
//! use lysa_assets_format::{AssetsPack, ImageFormat};
//!
//! let image = Image { name: "wall", width: 8, height: 8, level_count: 2 };
//! let scene = Scene { images: vec![image], ..Scene::default() };
//! let mut writer = Writer::new(std::io::Cursor::new(Vec::new()), &scene)?;
//! writer.write_image(ImageFormat::BC1_SRGB, [&[0xff; 32][..], &[0xff; 8]])?;
//! let file = writer.finish()?.into_inner();
//!
//! let image = AssetsPack::parse(&file)?.images().next().unwrap();
//! assert_eq!(image.levels().next().unwrap().layout().pitch, 128);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod records;
mod scene;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use zerocopy::{FromZeros, Immutable, IntoBytes};

pub use scene::{Clip, Image, Mesh, Node, Scene, Surface, Track};

use crate::raw::{self, F32, U32, Vector};
use crate::{ImageFormat, LEVEL_ALIGNMENT, LevelLayout, RowPitch};

const BUFFER_LEN: usize = 256 << 10;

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
    /// Where the image records lie in the output. They are written again by `finish`.
    table_position: u64,
    images: Vec<(raw::Image, Vec<raw::Mip>)>,
    images_written: usize,
    image_bytes: u64,
    row_pitch: RowPitch,
}

impl<W: Write + Seek> Writer<W> {
    /// Checks `scene` and writes everything but the pixels, from the output's current position.
    pub fn new(mut out: W, scene: &Scene<'_>) -> Result<Self, WriteError> {
        check::scene(scene).map_err(WriteError::Invalid)?;
        let table_position = out.stream_position()? + size_of::<raw::Header>() as u64;
        let mut out = BufWriter::with_capacity(BUFFER_LEN, out);
        let images: Vec<_> = scene.images.iter().map(records::image).collect();
        out.write_all(&records::all(scene, &image_table(&images)))?;
        write_geometry(&mut out, scene)?;
        for track in scene.clips.iter().flat_map(|clip| &clip.tracks) {
            write_each(&mut out, track.times, F32::new)?;
            write_each(&mut out, track.keys, Vector::new)?;
        }
        let row_pitch = scene.row_pitch;
        Ok(Self { out, table_position, images, images_written: 0, image_bytes: 0, row_pitch })
    }

    /// Writes the scene's next image and returns the bytes that it takes in the file.
    ///
    /// `levels` are its mip levels, largest first, each with tight rows of blocks. The writer adds
    /// the padding. An image that is refused leaves the writer as it was.
    pub fn write_image(
        &mut self,
        format: ImageFormat,
        levels: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<u64, WriteError> {
        let index = self.images_written;
        let invalid = |cause| WriteError::Invalid(format!("image {index}: {cause}"));
        let (record, mips) =
            self.images.get_mut(index).ok_or_else(|| invalid("it is not in the scene".into()))?;
        let owned: Vec<_> = levels.into_iter().collect();
        let levels: Vec<&[u8]> = owned.iter().map(AsRef::as_ref).collect();
        let layouts = check::levels(record, format, self.row_pitch, &levels).map_err(invalid)?;

        let mut size = 0;
        for ((level, layout), mip) in levels.iter().zip(&layouts).zip(mips) {
            *mip = raw::Mip { offset: size.into(), size: layout.padded_len().into() };
            size += write_level(&mut self.out, level, layout)?;
        }
        record.format.set(format.0);
        record.data_offset.set(self.image_bytes);
        record.data_size.set(size);
        self.image_bytes += size;
        self.images_written += 1;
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
        self.out.seek(SeekFrom::Start(self.table_position))?;
        self.out.write_all(&image_table(&self.images))?;
        self.out.seek(SeekFrom::Start(end))?;
        self.out.flush()?;
        Ok(self.out.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

fn image_table(images: &[(raw::Image, Vec<raw::Mip>)]) -> Vec<u8> {
    let parts = images.iter().flat_map(|(image, mips)| [image.as_bytes(), mips.as_bytes()]);
    parts.flatten().copied().collect()
}

fn write_geometry(out: &mut impl Write, scene: &Scene<'_>) -> io::Result<()> {
    let surfaces = || scene.meshes.iter().flat_map(|mesh| &mesh.surfaces);
    write_count(out, surfaces().map(|surface| surface.indices.len()).sum())?;
    for mesh in &scene.meshes {
        let mut base_vertex = 0;
        for surface in &mesh.surfaces {
            write_each(out, surface.indices, |index| U32::new(base_vertex + index))?;
            base_vertex += surface.positions.len() as u32;
        }
    }
    write_buffer(out, surfaces().map(|surface| surface.positions))?;
    write_buffer(out, surfaces().map(|surface| surface.normals))?;
    write_buffer(out, surfaces().flat_map(|surface| surface.uv_sets.iter().copied()))?;
    write_buffer(out, surfaces().map(|surface| surface.tangents))
}

fn write_buffer<'a, const N: usize>(
    out: &mut impl Write,
    mut parts: impl Iterator<Item = &'a [[f32; N]]> + Clone,
) -> io::Result<()> {
    write_count(out, parts.clone().map(<[_]>::len).sum())?;
    parts.try_for_each(|part| write_each(out, part, Vector::new))
}

fn write_count(out: &mut impl Write, count: usize) -> io::Result<()> {
    out.write_all(records::count(count).as_bytes())
}

/// Converts a batch at a time, which is several times faster than a write for each element.
fn write_each<T: Copy, Stored: FromZeros + IntoBytes + Immutable + Copy>(
    out: &mut impl Write,
    values: &[T],
    store: impl Fn(T) -> Stored,
) -> io::Result<()> {
    let mut batch = [Stored::new_zeroed(); 64];
    for values in values.chunks(batch.len()) {
        for (stored, &value) in batch.iter_mut().zip(values) {
            *stored = store(value);
        }
        out.write_all(batch[..values.len()].as_bytes())?;
    }
    Ok(())
}

/// Returns the bytes written, which bring the output to where the next level may start.
fn write_level(out: &mut impl Write, blocks: &[u8], layout: &LevelLayout) -> io::Result<u64> {
    const ZEROS: [u8; LEVEL_ALIGNMENT as usize] = [0; _];
    match (layout.pitch - layout.row_bytes) as usize {
        0 => out.write_all(blocks)?,
        padding => blocks.chunks(layout.row_bytes as usize).try_for_each(|row| {
            out.write_all(row)?;
            out.write_all(&ZEROS[..padding])
        })?,
    }
    let aligned = layout.padded_len().next_multiple_of(LEVEL_ALIGNMENT);
    out.write_all(&ZEROS[..(aligned - layout.padded_len()) as usize])?;
    Ok(aligned)
}

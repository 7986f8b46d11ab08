//! Moves images to their textures: one copy into a staging buffer, and one submission.

use std::ops::Range;

use super::device::failure;
use super::image::Fitted;
use super::{GpuImage, Uploader, wgpu};
use crate::pixels::Slice;
use crate::plan::{self, Alignment, Batch, Placement, Shape};
use crate::{Result, UploadStats};

pub(super) struct Transfer {
    pub images: Vec<GpuImage>,
    pub submission: Option<wgpu::SubmissionIndex>,
    pub stats: UploadStats,
}

/// A slice and the place in a texture where it belongs.
struct Job<'a> {
    slice: Slice<'a>,
    shape: Shape,
    texture: &'a wgpu::Texture,
    level: u32,
    layer: u32,
}

impl Uploader {
    /// The submission also carries whatever buffers were filled before this call.
    pub(super) fn transfer(&self, fitted: &[Fitted<'_>]) -> Result<Transfer> {
        let images: Vec<_> = fitted.iter().map(|image| self.create_image(image)).collect();
        let jobs: Vec<_> =
            fitted.iter().zip(&images).flat_map(|(image, gpu)| jobs(image, &gpu.texture)).collect();

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut staging_buffers = 0;
        if let Some(alignment) = self.alignment() {
            let shapes = jobs.iter().map(|job| job.shape);
            for batch in plan::plan(shapes, alignment, self.max_buffer_size())? {
                self.stage(&batch, &jobs, &mut encoder)?;
                staging_buffers += 1;
            }
        } else {
            jobs.iter().try_for_each(|job| self.write_directly(job))?;
        }
        let stats = UploadStats {
            staging_buffers,
            texture_bytes: jobs.iter().map(|j| j.shape.row_bytes * u64::from(j.shape.rows)).sum(),
            reduced_images: fitted.iter().filter(|image| image.reduced).count(),
            decompressed_images: fitted.iter().filter(|image| image.decompress.is_some()).count(),
            ..UploadStats::default()
        };
        Ok(Transfer { submission: self.queue.submit([encoder.finish()]), images, stats })
    }

    /// `None` on a GL device that wants padded rows: it would take padded BC rows without
    /// complaint and show the wrong pixels.
    fn alignment(&self) -> Option<Alignment> {
        if self.device.features().contains(wgpu::Features::UNRESTRICTED_BYTES_PER_ROW) {
            Some(Alignment::TIGHT)
        } else {
            (self.device.adapter_info().backend != wgpu::Backend::Gl).then_some(Alignment::PADDED)
        }
    }

    fn stage(&self, batch: &Batch, jobs: &[Job], encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
        let (buffer, ()) = self.filled_buffer("staging", batch.size, usage, |memory| {
            batch.placements.iter().try_for_each(|place| fill(memory, place, &jobs[place.shape]))
        })?;
        for Placement { shape, rows, offset, pitch } in &batch.placements {
            let (target, size) = jobs[*shape].target(rows);
            let source =
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: layout(*offset, *pitch) };
            encoder.copy_buffer_to_texture(source, target, size);
        }
        Ok(())
    }

    fn write_directly(&self, job: &Job<'_>) -> Result<()> {
        let rows = 0..job.shape.rows;
        let (target, size) = job.target(&rows);
        let (bytes, pitch) = job.slice.rows(rows)?;
        self.queue.write_texture(target, &bytes, layout(0, pitch as u64), size);
        Ok(())
    }

    pub(super) fn filled_buffer<T>(
        &self,
        label: &str,
        size: u64,
        usage: wgpu::BufferUsages,
        fill: impl FnOnce(&mut wgpu::BufferViewMut) -> Result<T>,
    ) -> Result<(wgpu::Buffer, T)> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size.max(wgpu::COPY_BUFFER_ALIGNMENT),
            usage,
            mapped_at_creation: true,
        });
        let value = fill(&mut buffer.get_mapped_range_mut(..).map_err(|cause| failure(&cause))?)?;
        buffer.unmap();
        Ok((buffer, value))
    }
}

fn jobs<'a>(image: &'a Fitted<'_>, texture: &'a wgpu::Texture) -> impl Iterator<Item = Job<'a>> {
    let (source, format) = (&image.source, image.format);
    let (block_width, block_height) = format.block_dimensions();
    let block_bytes = format.block_copy_size(None).expect("only colour formats are uploaded");
    source.levels.iter().enumerate().flat_map(move |(level, &(data, pitch))| {
        let wgpu::Extent3d { width, height, depth_or_array_layers } = source.level_size(level);
        let shape = Shape {
            rows: height.div_ceil(block_height),
            row_bytes: u64::from(width.div_ceil(block_width) * block_bytes),
        };
        let slice_len = pitch * height.div_ceil(source.format.block().height) as usize;
        (0..depth_or_array_layers).zip(data.chunks(slice_len)).map(move |(layer, data)| {
            let slice = Slice { data, pitch, width, decompress: image.decompress };
            Job { slice, shape, texture, level: level as u32, layer }
        })
    })
}

impl Job<'_> {
    /// Copies cover whole blocks, even of a level that is smaller than one.
    fn target(&self, rows: &Range<u32>) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
        let (block_width, block_height) = self.texture.format().block_dimensions();
        let target = wgpu::TexelCopyTextureInfo {
            mip_level: self.level,
            origin: wgpu::Origin3d { x: 0, y: rows.start * block_height, z: self.layer },
            ..self.texture.as_image_copy()
        };
        let size = wgpu::Extent3d {
            width: self.slice.width.next_multiple_of(block_width),
            height: (rows.end - rows.start) * block_height,
            depth_or_array_layers: 1,
        };
        (target, size)
    }
}

fn fill(memory: &mut wgpu::BufferViewMut, place: &Placement, job: &Job<'_>) -> Result<()> {
    let (bytes, source_pitch) = job.slice.rows(place.rows.clone())?;
    let (offset, pitch, row_bytes) =
        (place.offset as usize, place.pitch as usize, job.shape.row_bytes as usize);
    // With equal pitches, all the rows and the padding between them are one run.
    let (runs, run_len) = if pitch == source_pitch {
        (1, pitch * (place.rows.len() - 1) + row_bytes)
    } else {
        (place.rows.len(), row_bytes)
    };
    for run in 0..runs {
        let start = offset + run * pitch;
        memory
            .slice(start..start + run_len)
            .copy_from_slice(&bytes[run * source_pitch..][..run_len]);
    }
    Ok(())
}

fn layout(offset: u64, pitch: u64) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(pitch as u32), rows_per_image: None }
}

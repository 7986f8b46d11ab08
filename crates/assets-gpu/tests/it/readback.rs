//! Samples textures on the device, and compares them with what the `dds` crate decodes.

use std::cmp::Ordering;

use lysa_assets_format::ImageFormat;
use lysa_assets_gpu::wgpu31::{GpuImage, Uploader, wgpu};
use zerocopy::{FromBytes, IntoBytes};

use crate::TestImage;
use crate::devices::MAX_SIDE;

const TARGET: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// The bytes that `copy` puts into a new buffer.
pub fn download(
    uploader: &Uploader,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let device = uploader.device();
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    copy(&mut encoder, &buffer);
    uploader.queue().submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

pub struct Probe {
    uploader: Uploader,
    pipeline: wgpu::RenderPipeline,
}

impl Probe {
    pub fn new(uploader: &Uploader) -> Self {
        Self::of(uploader, wgpu::TextureViewDimension::D2)
    }

    pub fn of(uploader: &Uploader, view_dimension: wgpu::TextureViewDimension) -> Self {
        let device = uploader.device();
        let types = [
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        ];
        let visibility = wgpu::ShaderStages::FRAGMENT;
        let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: types[binding as usize],
            count: None,
        });
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let (kind, place) = match view_dimension {
            wgpu::TextureViewDimension::Cube => ("cube", "direction(corner.uv, corner.layer)"),
            wgpu::TextureViewDimension::D2Array => ("2d_array", "corner.uv, corner.layer"),
            _ => ("2d", "corner.uv"),
        };
        let source = include_str!("sample.wgsl")
            .replace("texture_2d", &format!("texture_{kind}"))
            .replace("nearest, corner.uv", &format!("nearest, {place}"));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&group)],
                ..Default::default()
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(TARGET.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { uploader: uploader.clone(), pipeline }
    }

    pub fn sample(&self, image: &GpuImage) -> Vec<Vec<[f32; 4]>> {
        self.sample_layer(image, 0)
    }

    /// The texels of every level of a layer or face. They are drawn one below the other.
    pub fn sample_layer(&self, image: &GpuImage, layer: u32) -> Vec<Vec<[f32; 4]>> {
        let mut height = 0;
        let areas: Vec<_> = (0..image.texture.mip_level_count())
            .map(|level| {
                let size = image.texture.size().mip_level_size(level, wgpu::TextureDimension::D2);
                height += size.height;
                (height - size.height..height, size.width)
            })
            .collect();
        let width = image.texture.width().next_multiple_of(16).min(MAX_SIDE);
        let target = self.target(width, height);
        let bytes = download(&self.uploader, (width * height * 16).into(), |encoder, buffer| {
            let mut pass = self.begin(encoder, &target, image);
            for ((rows, width), level) in areas.iter().zip(0..) {
                pass.set_viewport(
                    0.0,
                    rows.start as f32,
                    *width as f32,
                    rows.len() as f32,
                    0.0,
                    1.0,
                );
                pass.draw(3 * layer..3 * layer + 3, level..level + 1);
            }
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(width * 16),
                ..Default::default()
            };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        });
        let texel = |x: u32, y: u32| {
            <[f32; 4]>::read_from_prefix(&bytes[(y * width + x) as usize * 16..]).unwrap().0
        };
        let level = |(rows, width): (std::ops::Range<u32>, u32)| {
            rows.flat_map(|y| (0..width).map(move |x| texel(x, y))).collect()
        };
        areas.into_iter().map(level).collect()
    }

    fn target(&self, width: u32, height: u32) -> wgpu::Texture {
        self.uploader.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TARGET,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        image: &GpuImage,
    ) -> wgpu::RenderPass<'a> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let device = self.uploader.device();
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: TextureView(&image.view) },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: Sampler(&device.create_sampler(&Default::default())),
                },
            ],
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass
    }

    #[track_caller]
    pub fn assert_shows(&self, image: &GpuImage, expected: &TestImage) {
        let TestImage { format, width, height, .. } = *expected;
        let levels = self.sample(image);
        assert_eq!((image.texture.width(), image.texture.height()), (width, height));
        assert_eq!(levels.len(), expected.levels.len());
        let (reference_format, channels, tolerance) = reference(format);
        for (level, (sampled, blocks)) in levels.iter().zip(&expected.levels).enumerate() {
            let size = dds::Size::new((width >> level).max(1), (height >> level).max(1));
            let is_bc3 = reference_format == dds::Format::BC3_UNORM;
            let blocks = if is_bc3 { &with_falling_endpoints(blocks) } else { blocks };
            let mut decoded = vec![[0_f32; 4]; sampled.len()];
            let view =
                dds::ImageViewMut::new(decoded.as_mut_bytes(), size, dds::ColorFormat::RGBA_F32);
            dds::decode(&mut &blocks[..], view.unwrap(), reference_format, &Default::default())
                .unwrap();
            for (at, (sampled, decoded)) in sampled.iter().zip(&decoded).enumerate() {
                let stored = as_stored(*sampled, format);
                let close = |c: usize| {
                    (stored[c] - decoded[c]).abs() <= tolerance / 255.0 * decoded[c].abs().max(1.0)
                };
                assert!(
                    (0..channels).all(close),
                    "{format} {width}x{height}, level {level}, texel {at}: {stored:?} != {decoded:?}"
                );
            }
        }
    }
}

/// The same BC3 pixels, with the larger colour first. In the other order `dds` would apply BC1's
/// three-colour mode, which BC3 does not have.
fn with_falling_endpoints(blocks: &[u8]) -> Vec<u8> {
    let mut blocks = blocks.to_vec();
    for block in blocks.as_chunks_mut::<16>().0 {
        let (endpoints, selectors) = block[8..].split_at_mut(4);
        match [endpoints[1], endpoints[0]].cmp(&[endpoints[3], endpoints[2]]) {
            Ordering::Greater => {}
            Ordering::Equal => selectors.fill(0),
            Ordering::Less => {
                endpoints.rotate_left(2);
                selectors.iter_mut().for_each(|four| *four ^= 0b0101_0101);
            }
        }
    }
    blocks
}

/// Undoes what sampling does and the reference decoder does not.
fn as_stored([r, g, b, a]: [f32; 4], format: ImageFormat) -> [f32; 4] {
    let [r, g, b] = [r, g, b].map(|value| match format {
        ImageFormat::BC4_SIGNED | ImageFormat::BC5_SIGNED => value * 0.5 + 0.5,
        _ if format.is_srgb() => f32::from(bcn_encode::srgb::from_linear(value)) / 255.0,
        _ => value,
    });
    [r, g, b, a]
}

/// The format, its channels, and how many 255ths two decoders may differ by. Only BC1 to BC5 leave
/// their rounding open.
fn reference(format: ImageFormat) -> (dds::Format, usize, f32) {
    use dds::Format as Dds;
    const EXACT: f32 = 0.1;
    const ROUNDED: f32 = 2.5;
    match format {
        ImageFormat::R8 => (Dds::R8_UNORM, 1, EXACT),
        ImageFormat::RG8 => (Dds::R8G8_UNORM, 2, EXACT),
        ImageFormat::RGBA8 | ImageFormat::RGBA8_SRGB => (Dds::R8G8B8A8_UNORM, 4, EXACT),
        ImageFormat::BGRA8 | ImageFormat::BGRA8_SRGB => (Dds::B8G8R8A8_UNORM, 4, EXACT),
        ImageFormat::RGBA16_FLOAT => (Dds::R16G16B16A16_FLOAT, 4, EXACT),
        ImageFormat::RGBA32_FLOAT => (Dds::R32G32B32A32_FLOAT, 4, EXACT),
        ImageFormat::BC1 | ImageFormat::BC1_SRGB => (Dds::BC1_UNORM, 4, ROUNDED),
        ImageFormat::BC2 | ImageFormat::BC2_SRGB => (Dds::BC2_UNORM, 4, ROUNDED),
        ImageFormat::BC3 | ImageFormat::BC3_SRGB => (Dds::BC3_UNORM, 4, ROUNDED),
        ImageFormat::BC4 => (Dds::BC4_UNORM, 1, ROUNDED),
        ImageFormat::BC4_SIGNED => (Dds::BC4_SNORM, 1, ROUNDED),
        ImageFormat::BC5 => (Dds::BC5_UNORM, 2, ROUNDED),
        ImageFormat::BC5_SIGNED => (Dds::BC5_SNORM, 2, ROUNDED),
        ImageFormat::BC6H => (Dds::BC6H_UF16, 4, EXACT),
        ImageFormat::BC6H_SIGNED => (Dds::BC6H_SF16, 4, EXACT),
        ImageFormat::BC7 | ImageFormat::BC7_SRGB => (Dds::BC7_UNORM, 4, EXACT),
        other => panic!("no reference for {other}"),
    }
}

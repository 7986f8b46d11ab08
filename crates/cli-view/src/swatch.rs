//! A picture of one KTX2 or DDS texture, as the device samples it.

use anyhow::{Result, ensure};
use lysa_assets_gpu::Texture;
use lysa_assets_gpu::wgpu31::{GpuImage, Uploader, wgpu};
use lysa_texture_format::{Sample, Shape};
use zerocopy::{Immutable, IntoBytes};

use crate::arguments::Arguments;
use crate::{bindings, target};

/// As in `swatch.wgsl`.
#[derive(IntoBytes, Immutable)]
#[repr(C)]
struct Sheet {
    origin: [f32; 2],
    tile: [f32; 2],
    columns: u32,
    layers: u32,
    level: f32,
    gain: f32,
    is_hdr: u32,
    is_srgb: u32,
    is_flipped: u32,
    is_premultiplied: u32,
}

pub struct Swatch {
    sheet: Sheet,
    dimension: wgpu::TextureViewDimension,
    projection: &'static str,
    /// Of the largest level in the file.
    width: u32,
}

pub fn is_texture(file: &[u8]) -> bool {
    file.starts_with(b"\xABKTX") || file.starts_with(b"DDS ")
}

impl Swatch {
    pub fn new(texture: &Texture, arguments: &Arguments) -> Result<Self> {
        use wgpu::TextureViewDimension::{Cube, CubeArray, D2, D2Array, D3};
        let Arguments { size, panorama, level, exposure, .. } = *arguments;
        let (wanted, count) = (level.unwrap_or(0), texture.levels().len());
        ensure!(
            (wanted as usize) < count,
            "it has no level {wanted}, only {count}, counted from 0"
        );
        let Shape { width, height, depth, layers, cube } = texture.shape().at_level(wanted);
        ensure!(cube || !panorama, "--panorama needs a cube map");
        let dimension = match (depth, layers, cube) {
            (Some(_), ..) => D3,
            (_, None, false) => D2,
            (_, Some(_), false) => D2Array,
            (_, None, true) => Cube,
            (_, Some(_), true) => CubeArray,
        };
        let faces = if !cube {
            [1, 1]
        } else if panorama {
            [4, 2]
        } else {
            [4, 3]
        };
        let texels = [faces[0] * width, faces[1] * height].map(|side| side as f32);
        let (layers, size) = (depth.or(layers).unwrap_or(1), size.map(|side| side as f32));

        let extent = |columns: u32| {
            [columns as f32 * texels[0], layers.div_ceil(columns) as f32 * texels[1]]
        };
        let scale = |columns| f32::min(size[0] / extent(columns)[0], size[1] / extent(columns)[1]);
        let columns = (1..=layers).max_by(|&a, &b| scale(a).total_cmp(&scale(b))).unwrap_or(1);
        let (extent, scale) = (extent(columns), scale(columns));
        let is_hdr = matches!(texture.format().sample(), Sample::Float | Sample::Ufloat);
        let sheet = Sheet {
            origin: [0, 1].map(|axis| ((size[axis] - extent[axis] * scale) / 2.0).floor()),
            tile: texels.map(|side| side * scale),
            columns,
            layers,
            level: level.map_or((-scale.log2()).max(0.0), |level| level as f32),
            gain: exposure.unwrap_or(0.0).exp2(),
            is_hdr: is_hdr.into(),
            is_srgb: texture.is_srgb().into(),
            is_flipped: texture.is_flipped().into(),
            is_premultiplied: texture.is_premultiplied().into(),
        };
        let projection = if panorama { "on_panorama" } else { "on_cross" };
        Ok(Self { sheet, dimension, projection, width: texture.width() })
    }

    /// Tight rows of RGBA8.
    pub fn capture(mut self, gpu: &Uploader, image: &GpuImage, size: [u32; 2]) -> Result<Vec<u8>> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let device = gpu.device();
        // The device may have been given only the smaller levels.
        self.sheet.level -= (self.width / image.texture.width()).ilog2() as f32;
        let filterable = wgpu::TextureSampleType::Float { filterable: true };
        let sample_type = image.texture.format().sample_type(None, Some(device.features()));
        let (kind, filter, mipmap_filter) = match sample_type == Some(filterable) {
            true => (
                wgpu::SamplerBindingType::Filtering,
                wgpu::FilterMode::Linear,
                wgpu::MipmapFilterMode::Linear,
            ),
            false => (
                wgpu::SamplerBindingType::NonFiltering,
                wgpu::FilterMode::Nearest,
                wgpu::MipmapFilterMode::Nearest,
            ),
        };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            min_filter: filter,
            mipmap_filter,
            ..Default::default()
        });
        let texture = wgpu::BindingType::Texture {
            sample_type: sample_type.unwrap_or(filterable),
            view_dimension: self.dimension,
            multisampled: false,
        };
        let layout = bindings::layout(
            device,
            [texture, wgpu::BindingType::Sampler(kind), bindings::UNIFORM],
        );
        let sheet = bindings::buffer(device, wgpu::BufferUsages::UNIFORM, &self.sheet);
        let resources = [TextureView(&image.view), Sampler(&sampler), sheet.as_entire_binding()];
        let group = bindings::group(device, &layout, resources);
        let pipeline = self.pipeline(device, &layout);
        target::capture(gpu, size, |pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        })
    }

    /// The one function that depends on the kind of texture. A negative alpha means no texel.
    fn fetch(&self) -> String {
        use wgpu::TextureViewDimension::{Cube, CubeArray, D2Array, D3};
        let (kind, place) = match self.dimension {
            D2Array => ("2d_array", "upright, layer"),
            D3 => ("3d", "vec3f(upright, (f32(layer) + 0.5) / f32(sheet.layers))"),
            Cube => ("cube", "way.xyz"),
            CubeArray => ("cube_array", "way.xyz, layer"),
            _ => ("2d", "upright"),
        };
        let way = if matches!(self.dimension, Cube | CubeArray) {
            self.projection
        } else {
            "on_panorama"
        };
        format!(
            "@group(0) @binding(0) var image: texture_{kind}<f32>;
            fn fetch(uv: vec2f, layer: u32) -> vec4f {{
                let upright = vec2f(uv.x, select(uv.y, 1.0 - uv.y, bool(sheet.is_flipped)));
                let way = {way}(uv);
                let texel = textureSampleLevel(image, filtering, {place}, sheet.level);
                return select(vec4f(-1.0), max(texel, vec4f()), way.w > 0.0);
            }}"
        )
    }

    fn pipeline(
        &self,
        device: &wgpu::Device,
        group: &wgpu::BindGroupLayout,
    ) -> wgpu::RenderPipeline {
        let source =
            [include_str!("swatch.wgsl"), include_str!("tone.wgsl"), &self.fetch()].concat();
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(group)],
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
                targets: &[Some(target::COLOUR.into())],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: target::DEPTH,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target::SAMPLES, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

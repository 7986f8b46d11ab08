//! Draws a [`GpuModel`] into a render pass, morphed and skinned in the vertex shader.
//!
//! The shader reads colours, further UVs, joints and morph targets from the mesh's attributes as a
//! storage buffer, so one pipeline serves every mesh.

use std::collections::HashMap;

use glam::Vec3;
use lysa_assets_gpu::format::CullMode;
use lysa_assets_gpu::wgpu31::{GpuModel, INDEX_FORMAT, Uploader, VERTEX_LAYOUT, wgpu};

use crate::camera::Camera;
use crate::instances::Instances;
use crate::lights::Lighting;
use crate::material::{self, BoundMaterial};
use crate::moment::{Moment, Shown};
use crate::{bindings, target};

pub struct Renderer<'model> {
    device: wgpu::Device,
    model: &'model GpuModel,
    /// Whether to cull as Lysa does, by the winding on the screen even where a node mirrors.
    as_lysa: bool,
    materials: Vec<BoundMaterial>,
    /// Each mesh's attributes.
    meshes: Vec<wgpu::BindGroup>,
    shader: wgpu::ShaderModule,
    frame_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
}

/// What a pipeline depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    cull: Option<wgpu::Face>,
    mirrored: bool,
    blended: bool,
}

impl<'model> Renderer<'model> {
    pub fn new(gpu: &Uploader, model: &'model GpuModel, as_lysa: bool) -> Self {
        use bindings::{STORAGE, UNIFORM};
        let device = gpu.device();
        let frame_layout = bindings::layout(device, [UNIFORM, STORAGE, STORAGE, STORAGE, STORAGE]);
        let material_layout = material::layout(device);
        let mesh_layout = bindings::layout(device, [STORAGE]);
        let nothing = bindings::storage::<u32>(device, &[]);
        let meshes = model.meshes().iter().map(|mesh| {
            let slice = mesh.attributes().unwrap_or(nothing.slice(..));
            let (buffer, offset, size) =
                (slice.buffer(), slice.offset(), slice.size().try_into().ok());
            let attributes = wgpu::BufferBinding { buffer, offset, size };
            bindings::group(device, &mesh_layout, [wgpu::BindingResource::Buffer(attributes)])
        });
        Self {
            device: device.clone(),
            model,
            as_lysa,
            materials: material::bind_all(gpu, &material_layout, model),
            meshes: meshes.collect(),
            shader: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(
                    concat!(
                        include_str!("vertex.wgsl"),
                        include_str!("tone.wgsl"),
                        include_str!("fragment.wgsl")
                    )
                    .into(),
                ),
            }),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[&frame_layout, &material_layout, &mesh_layout].map(Some),
                ..Default::default()
            }),
            frame_layout,
            pipelines: HashMap::new(),
        }
    }

    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        moment: &Moment<'_>,
        camera: &Camera,
        lighting: &Lighting,
    ) {
        let shown = self.in_drawing_order(moment, camera.placement.w_axis.truncate());
        let mut instances = Instances::default();
        for shown in &shown {
            instances.push(self.model, moment, shown, &self.material(shown).uv_sets);
        }
        pass.set_bind_group(0, &self.bind_frame(moment, camera, lighting, &instances), &[]);
        for (shown, instance) in shown.into_iter().zip(0..) {
            let mesh = &self.model.meshes()[shown.mesh];
            pass.set_pipeline(self.pipeline(self.variant(shown)));
            pass.set_bind_group(1, &self.material(shown).group, &[]);
            pass.set_bind_group(2, &self.meshes[shown.mesh], &[]);
            pass.set_vertex_buffer(0, mesh.vertices());
            pass.set_index_buffer(mesh.indices(), INDEX_FORMAT);
            pass.draw_indexed(
                mesh.surfaces()[shown.surface].indices.clone(),
                0,
                instance..instance + 1,
            );
        }
    }

    fn bind_frame(
        &self,
        moment: &Moment<'_>,
        camera: &Camera,
        lighting: &Lighting,
        instances: &Instances,
    ) -> wgpu::BindGroup {
        let matrices = [camera.projection * camera.placement.inverse(), camera.placement];
        let mut frame = matrices.map(|matrix| matrix.to_cols_array()).concat();
        frame.extend([lighting.sky, 0.0, 0.0, 0.0]);
        let buffers = [
            bindings::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &frame[..]),
            bindings::storage(&self.device, &instances.instances),
            bindings::storage(&self.device, &moment.matrices),
            bindings::storage(&self.device, &instances.morphs),
            bindings::storage(&self.device, &lighting.lights),
        ];
        let buffers = buffers.iter().map(wgpu::Buffer::as_entire_binding);
        bindings::group(&self.device, &self.frame_layout, buffers)
    }

    /// Solid surfaces first, then blended ones from far to near.
    fn in_drawing_order<'a>(&self, moment: &'a Moment<'_>, eye: Vec3) -> Vec<&'a Shown> {
        let (mut blended, mut solid): (Vec<_>, Vec<_>) =
            moment.shown.iter().partition(|shown| self.material(shown).blended);
        blended.sort_by(|a, b| b.centre.distance(eye).total_cmp(&a.centre.distance(eye)));
        solid.extend(blended);
        solid
    }

    fn material(&self, shown: &Shown) -> &BoundMaterial {
        let material = self.model.meshes()[shown.mesh].surfaces()[shown.surface].material;
        &self.materials[material.unwrap_or(self.materials.len() - 1)]
    }

    fn variant(&self, shown: &Shown) -> Variant {
        let (material, mirrored) = (self.material(shown), shown.mirrored);
        // The pipeline turns a mirrored node's winding round, which Lysa does not. Culling the
        // front is how a file for Lysa makes up for that.
        let cull = match material.cull {
            CullMode::None => None,
            CullMode::Back if mirrored && self.as_lysa => Some(wgpu::Face::Front),
            CullMode::Front if !mirrored => Some(wgpu::Face::Front),
            CullMode::Back | CullMode::Front => Some(wgpu::Face::Back),
        };
        Variant { cull, mirrored, blended: material.blended }
    }

    fn pipeline(&mut self, variant: Variant) -> &wgpu::RenderPipeline {
        let Variant { cull, mirrored, blended } = variant;
        self.pipelines.entry(variant).or_insert_with(|| {
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(VERTEX_LAYOUT)],
                },
                primitive: wgpu::PrimitiveState {
                    front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                    cull_mode: cull,
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        blend: blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
                        ..target::COLOUR.into()
                    })],
                }),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: target::DEPTH,
                    depth_write_enabled: Some(!blended),
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: target::SAMPLES,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

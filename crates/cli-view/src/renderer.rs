//! Draws a [`GpuScene`] into a render pass.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use lysa_assets_gpu::format::Matrix;
use lysa_assets_gpu::wgpu31::{
    GpuMesh, GpuScene, GpuSurface, INDEX_FORMAT, Uploader, VERTEX_LAYOUT, wgpu,
};

use crate::camera::Camera;
use crate::material::{self, BoundMaterial};
use crate::{bindings, target};

/// The first three rows of each column of a world matrix.
const INSTANCE_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: 48,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
};

pub struct Renderer<'scene> {
    device: wgpu::Device,
    scene: &'scene GpuScene,
    materials: Vec<BoundMaterial>,
    shader: wgpu::ShaderModule,
    camera_layout: wgpu::BindGroupLayout,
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

/// One surface of one node.
struct Draw<'scene> {
    node: u32,
    mesh: &'scene GpuMesh,
    surface: &'scene GpuSurface,
    material: usize,
    variant: Variant,
    distance: f32,
}

impl<'scene> Renderer<'scene> {
    pub fn new(gpu: &Uploader, scene: &'scene GpuScene) -> Self {
        let device = gpu.device();
        let camera_layout = bindings::layout(device, [bindings::UNIFORM]);
        let material_layout = material::layout(device);
        Self {
            device: device.clone(),
            scene,
            materials: material::bind_all(gpu, &material_layout, scene),
            shader: device.create_shader_module(wgpu::include_wgsl!("shader.wgsl")),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&camera_layout), Some(&material_layout)],
                ..Default::default()
            }),
            camera_layout,
            pipelines: HashMap::new(),
        }
    }

    /// `world` has a matrix for each node.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, camera: &Camera, world: &[Matrix]) {
        let matrices = [camera.projection * camera.placement.inverse(), camera.placement];
        let uniforms = bindings::buffer(
            &self.device,
            wgpu::BufferUsages::UNIFORM,
            &matrices.map(|m| m.to_cols_array()),
        );
        let group =
            bindings::group(&self.device, &self.camera_layout, [uniforms.as_entire_binding()]);
        pass.set_bind_group(0, &group, &[]);
        let instances: Vec<_> = world.iter().map(|m| m.map(|[x, y, z, _]| [x, y, z])).collect();
        let instances = bindings::buffer(&self.device, wgpu::BufferUsages::VERTEX, &instances[..]);
        pass.set_vertex_buffer(1, instances.slice(..));

        for draw in self.draws(camera, world) {
            pass.set_pipeline(self.pipeline(draw.variant));
            pass.set_bind_group(1, &self.materials[draw.material].group, &[]);
            pass.set_vertex_buffer(0, draw.mesh.vertices());
            pass.set_index_buffer(draw.mesh.indices(), INDEX_FORMAT);
            pass.draw_indexed(draw.surface.indices.clone(), 0, draw.node..draw.node + 1);
        }
    }

    /// Solid surfaces first, then blended ones from far to near.
    fn draws(&self, camera: &Camera, world: &[Matrix]) -> Vec<Draw<'scene>> {
        let eye = camera.placement.w_axis.truncate();
        let (mut solid, mut blended) = (Vec::new(), Vec::new());
        for ((scene_node, matrix), node) in self.scene.graph().nodes().iter().zip(world).zip(0..) {
            let Some(mesh) = scene_node.mesh.map(|mesh| &self.scene.meshes()[mesh]) else {
                continue;
            };
            let matrix = Mat4::from_cols_array_2d(matrix);
            let mirrored = matrix.determinant() < 0.0;
            for surface in mesh.surfaces() {
                let material = surface.material.unwrap_or(self.materials.len() - 1);
                let bound = &self.materials[material];
                let variant = Variant { cull: bound.cull, mirrored, blended: bound.blended };
                let centre = Vec3::from(surface.bounds.min).midpoint(surface.bounds.max.into());
                let distance = matrix.transform_point3(centre).distance(eye);
                let list = if bound.blended { &mut blended } else { &mut solid };
                list.push(Draw { node, mesh, surface, material, variant, distance });
            }
        }
        blended.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        solid.extend(blended);
        solid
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
                    buffers: &[Some(VERTEX_LAYOUT), Some(INSTANCE_LAYOUT)],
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

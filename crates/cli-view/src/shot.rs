//! What the arguments ask to see. All of it is worked out, and refused, before a GPU is opened.

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec3};
use lysa_assets_gpu::format::model::{Light, Model, Projection};
use lysa_assets_gpu::format::scene::{Animation, SceneGraph};

use crate::arguments::Arguments;
use crate::camera::{Camera, Viewpoint};
use crate::extents::{self, SurfaceExtents};
use crate::lights::Lighting;
use crate::moment::Moment;

/// Two minutes at the default rate.
const MAX_FRAMES: usize = 3000;

pub struct Shot<'a> {
    graph: &'a SceneGraph,
    extents: Vec<Vec<SurfaceExtents>>,
    clips: Vec<&'a Animation>,
    /// That of each frame.
    pub times: Vec<f32>,
    aspect: f32,
    lens: Lens,
    /// The file's own that are visible, each with its node. Empty for the studio's.
    lights: Vec<(Light<'a>, usize)>,
    exposure: f32,
}

enum Lens {
    Fixed(Camera),
    OnNode(usize, Projection),
}

impl<'a> Shot<'a> {
    pub fn new(model: &Model<'a>, graph: &'a SceneGraph, arguments: &Arguments) -> Result<Self> {
        let Arguments { size, yaw, pitch, zoom, .. } = *arguments;
        let clips = clips(graph, arguments)?;
        let times = times(&clips, arguments)?;
        let (extents, aspect) = (extents::of_model(model), size[0] as f32 / size[1] as f32);
        let rest = Moment::new(graph, &extents, &[], 0.0);
        let lens = match &arguments.camera {
            Some(name) => file_camera(model, graph, name.as_deref())?,
            None => {
                // A still frames the rest pose too, or it would not show how far things have moved.
                let at_rest = rest.points.iter().copied().filter(|_| times.len() == 1);
                let posed =
                    times.iter().flat_map(|&t| Moment::new(graph, &extents, &clips, t).points);
                let viewpoint = Viewpoint { yaw, pitch, zoom, aspect };
                Lens::Fixed(Camera::framing(at_rest.chain(posed), viewpoint))
            }
        };
        let lights = if arguments.lights { file_lights(model, graph)? } else { Vec::new() };
        let centres = rest.shown.iter().map(|shown| shown.centre);
        let points: Vec<Vec3> = centres.chain(rest.points.iter().copied()).collect();
        let exposure = Lighting::of_file(placed(&lights, &rest), 1.0).exposure(&points);
        Ok(Self { graph, extents, clips, times, aspect, lens, lights, exposure })
    }

    pub fn at(&self, time: f32) -> (Moment<'a>, Camera, Lighting) {
        let moment = Moment::new(self.graph, &self.extents, &self.clips, time);
        let camera = match self.lens {
            Lens::Fixed(camera) => camera,
            Lens::OnNode(node, projection) => {
                Camera::of_file(projection, moment.matrix(node), self.aspect, &moment.points)
            }
        };
        let lighting = match self.lights[..] {
            [] => Lighting::studio(camera.placement),
            _ => Lighting::of_file(placed(&self.lights, &moment), self.exposure),
        };
        (moment, camera, lighting)
    }
}

fn clips<'a>(graph: &'a SceneGraph, arguments: &Arguments) -> Result<Vec<&'a Animation>> {
    if arguments.time.is_some() && arguments.clips.is_empty() {
        return Ok(vec![graph.animations().first().context("it has no clip for --time")?]);
    }
    let named = arguments.clips.iter().map(|name| {
        // A clip need not have a name, nor one of its own.
        let numbered = || graph.animations().get(name.parse::<usize>().ok()?);
        graph.animation(name).or_else(numbered).with_context(|| {
            let names: Vec<_> = graph.animations().iter().map(Animation::name).collect();
            format!("it has no clip named {name:?}; its clips are {names:?}")
        })
    });
    named.collect()
}

/// An animation leaves out the clip's last moment, which in a loop is its first.
fn times(clips: &[&Animation], &Arguments { time, fps, .. }: &Arguments) -> Result<Vec<f32>> {
    if let Some(time) = time {
        return Ok(vec![time]);
    }
    let seconds = clips.iter().map(|clip| clip.duration()).fold(0.0, f32::max);
    let frames = ((seconds * f32::from(fps)).round() as usize).max(1);
    ensure!(
        frames <= MAX_FRAMES,
        "{seconds} seconds are over the limit of {MAX_FRAMES} frames; lower --fps, or give --time"
    );
    Ok((0..frames).map(|frame| seconds * frame as f32 / frames as f32).collect())
}

fn file_camera(model: &Model<'_>, graph: &SceneGraph, wanted: Option<&str>) -> Result<Lens> {
    let cameras = model.cameras.to_vec();
    let mounted = (graph.nodes().iter().enumerate())
        .filter_map(|(index, node)| Some((index, node.name.as_str(), cameras[node.camera?])));
    let found = mounted
        .clone()
        .find(|(_, node, camera)| wanted.is_none_or(|name| [*node, camera.name].contains(&name)));
    let (node, _, camera) = found.with_context(|| {
        let names: Vec<_> = mounted.map(|(_, node, _)| node).collect();
        match wanted.filter(|_| !names.is_empty()) {
            Some(name) => format!("it has no camera named {name:?}; its cameras are {names:?}"),
            None => "it has no camera".into(),
        }
    })?;
    Ok(Lens::OnNode(node, camera.projection))
}

fn file_lights<'a>(model: &Model<'a>, graph: &SceneGraph) -> Result<Vec<(Light<'a>, usize)>> {
    let lights = model.lights.to_vec();
    let visible = graph.nodes().iter().enumerate().filter(|(_, node)| node.visible);
    let lights: Vec<_> =
        visible.filter_map(|(index, node)| Some((lights[node.light?], index))).collect();
    ensure!(!lights.is_empty(), "it has no visible light");
    Ok(lights)
}

fn placed<'a>(
    lights: &[(Light<'a>, usize)],
    moment: &Moment<'_>,
) -> impl Iterator<Item = (Light<'a>, Mat4)> {
    lights.iter().map(|&(light, node)| (light, moment.matrix(node)))
}

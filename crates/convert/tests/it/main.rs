//! Conversions, checked by reading their output back.

mod clips;
mod courtyard;
mod export;
mod geometry;
mod keys;
mod materials;
mod nodes;
mod probes;
mod rounding;
mod shapes;
mod texels;
mod version;
mod whole;

use std::io::ErrorKind;

use glam::Mat4;
use lysa_assets_format::raw::Vector;
use lysa_assets_format::{AssetsPack, Image, Material, Surface};
use lysa_convert::{Error, LossKind, Options, Report, Target};
use lysa_gltf_test_kit::Gltf;

#[derive(Debug)]
struct Output {
    bytes: Vec<u8>,
    report: Report,
}

fn convert_bytes(file: Vec<u8>, options: &Options) -> Result<Output, Error> {
    let (bytes, report) =
        lysa_convert::convert(file, |_| Err(ErrorKind::NotFound.into()), options)?;
    Ok(Output { bytes, report })
}

fn try_convert(gltf: &Gltf) -> Result<Output, Error> {
    convert_bytes(gltf.glb(), &Options::default())
}

#[track_caller]
fn convert(gltf: &Gltf) -> Output {
    try_convert(gltf).unwrap()
}

fn convert_for(target: Target, gltf: &Gltf) -> Output {
    let mut options = Options::default();
    options.target = target;
    convert_bytes(gltf.glb(), &options).unwrap()
}

impl Output {
    fn pack(&self) -> AssetsPack<'_> {
        AssetsPack::parse(&self.bytes).unwrap()
    }

    fn surfaces_of(&self, node: usize) -> Vec<Surface<'_>> {
        let mesh = self.pack().nodes().nth(node).unwrap().mesh().unwrap();
        self.pack().meshes().nth(mesh).unwrap().surfaces().collect()
    }

    /// The first surface of the first node.
    fn surface(&self) -> Surface<'_> {
        self.surfaces_of(0)[0]
    }

    fn material_of(&self, surface: &Surface<'_>) -> Material<'_> {
        self.pack().materials().nth(surface.material().unwrap()).unwrap()
    }

    fn material(&self) -> Material<'_> {
        self.material_of(&self.surface())
    }

    fn image_of(&self, texture: Option<usize>) -> Image<'_> {
        let texture = self.pack().textures().nth(texture.unwrap()).unwrap();
        self.pack().images().nth(texture.image.unwrap()).unwrap()
    }

    fn node_names(&self) -> Vec<&str> {
        self.pack().nodes().map(|node| node.name()).collect()
    }

    /// Where the nodes are when the first clip, if any, has played for `time` seconds.
    fn worlds(&self, time: Option<f32>) -> Vec<Mat4> {
        let graph = self.pack().index().unwrap().into_graph();
        let mut pose = graph.pose();
        if let Some(time) = time {
            pose.play(&graph.animations()[0], time);
        }
        pose.world_matrices().iter().map(Mat4::from_cols_array_2d).collect()
    }

    fn lost(&self, kind: LossKind) -> Vec<&str> {
        let losses = self.report.losses.iter().filter(|loss| loss.kind == kind);
        losses.flat_map(|loss| &loss.items).map(String::as_str).collect()
    }
}

/// An attribute's value at each corner of each triangle.
fn corners(surface: &Surface<'_>, attribute: &[Vector]) -> Vec<[f32; 4]> {
    let vertices = surface.indices().iter().map(|index| index.get() - surface.base_vertex());
    vertices.map(|vertex| attribute[vertex as usize].xyzw()).collect()
}

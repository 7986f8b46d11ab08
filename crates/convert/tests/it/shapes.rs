//! Irregular models for the tests of rounding, and a player that follows their vertices.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3};
use lysa_assets_format::model::{Model, Surface};
use lysa_convert::{Amount, Bounds, Options, Target};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, json};

use crate::{Output, convert_bytes};

/// The vertices around each circle of a ring.
const SIDE: usize = 24;

/// A closed ring of no round size. Its second UV set numbers its vertices.
pub struct Ring {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

impl Ring {
    pub fn new(radius: f32) -> Self {
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        // The quads come in a scattered order, which is bad for a vertex cache.
        for (i, j) in (0..SIDE * SIDE).map(|n| (n / SIDE, n % SIDE)) {
            let [(sin_a, cos_a), (sin_b, cos_b)] =
                [i, j].map(|n| libm::sincosf((n as f32 + 0.3) * TAU / SIDE as f32));
            let out = 1.0 + 0.37 * cos_b;
            positions
                .push([out * cos_a, 0.37 * sin_b + 0.1 * sin_a, out * sin_a].map(|x| x * radius));
            let at = |di, dj| ((j + di) % SIDE * SIDE + (7 * i + dj) % SIDE) as u32;
            indices.extend([at(0, 0), at(0, 1), at(1, 0), at(1, 0), at(0, 1), at(1, 1)]);
        }
        Self { positions, indices }
    }

    pub fn each<const N: usize>(&self, value: impl Fn(f32) -> [f32; N]) -> Vec<[f32; N]> {
        (0..self.positions.len()).map(|vertex| value(vertex as f32)).collect()
    }

    pub fn gltf(&self) -> Gltf {
        let direction = |n| Vec3::from(noise(n)).normalize().to_array();
        Gltf::mesh(&self.positions)
            .indices(&self.indices)
            .attribute("NORMAL", &self.each(direction))
            .attribute("TEXCOORD_0", &self.each(noise::<2>))
            .attribute("TEXCOORD_1", &self.each(|n| [n, 0.0]))
    }

    /// With two morph targets, and bound to a chain of `joints` nodes that follow node 0.
    pub fn rigged(&self, joints: usize) -> Gltf {
        let weights = |n| {
            let parts = noise::<4>(n).map(f32::abs);
            parts.map(|part| part / parts.iter().sum::<f32>())
        };
        let slots =
            (0..self.positions.len()).map(|n| [0, 1, 2, 3].map(|i| ((n + i) % joints) as u16));
        let mut gltf = (self.gltf().attribute("WEIGHTS_0", &self.each(weights)))
            .attribute("JOINTS_0", &Vec::from_iter(slots))
            .set("nodes.0.skin", 0)
            .set("skins.0.joints", Vec::from_iter(1..=joints));
        for target in 0..2 {
            let deltas = self.each(|n| noise::<3>(n + 0.5 + target as f32).map(|x| x / 9.0));
            gltf = gltf.data(&format!("{PRIMITIVE}.targets.{target}.POSITION"), &deltas);
        }
        for joint in 1..=joints {
            let children = Vec::from_iter((joint < joints).then_some(joint + 1));
            let node = json!({ "translation": [0, 0.13, 0], "children": children });
            gltf = gltf.set(&format!("nodes.{joint}"), node);
        }
        gltf
    }
}

/// Numbers from -1 to 1 that differ for each seed.
pub fn noise<const N: usize>(seed: f32) -> [f32; N] {
    std::array::from_fn(|part| libm::sinf(1.0 + seed * (12.9 + 7.1 * part as f32)))
}

/// Two seconds at 60 keys a second.
pub fn sampled<const N: usize>(value: impl Fn(f32) -> [f32; N]) -> (Vec<f32>, Vec<[f32; N]>) {
    (0..=120).map(|key| key as f32 / 60.0).map(|time| (time, value(time))).unzip()
}

pub fn turn(angle: f32) -> [f32; 4] {
    Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), angle).to_array()
}

/// The default bounds, with some changed.
pub fn bounds(changes: &[(&str, f32)]) -> Bounds {
    let mut bounds = Bounds::default();
    for &(name, most) in changes {
        bounds.set(name, Amount::new(most).unwrap()).unwrap();
    }
    bounds
}

pub fn rounded(gltf: &Gltf, bounds: Bounds) -> Output {
    let mut options = Options::default();
    (options.target, options.bounds) = (Target::Desktop, bounds);
    convert_bytes(gltf.glb(), &options).unwrap()
}

/// The vertex of `surface` that has each number.
pub fn numbered(surface: &Surface<'_>) -> BTreeMap<usize, usize> {
    let numbers = surface.uv_sets.to_vec()[1].iter();
    numbers.enumerate().map(|(vertex, [number, _])| (number as usize, vertex)).collect()
}

impl Output {
    pub fn model(&self) -> Model<'_> {
        Model::parse(&self.bytes).unwrap()
    }

    pub fn whole_surface(&self, mesh: usize, surface: usize) -> Surface<'_> {
        self.model().meshes.to_vec()[mesh].surfaces.to_vec().remove(surface)
    }

    /// Where the vertices of a node's first surface are in the scene, in the order of their numbers.
    pub fn played(&self, node: usize, time: Option<f32>) -> Vec<Vec3> {
        let graph = self.model().graph().unwrap();
        let mut pose = graph.pose();
        if let Some(time) = time {
            pose.play(&graph.animations()[0], time);
        }
        let (worlds, own) = (pose.world_matrices(), &graph.nodes()[node]);
        let joints =
            own.skin.map(|skin| Vec::from_iter(graph.skins()[skin].joint_matrices(&worlds)));
        let surface = self.whole_surface(own.mesh.unwrap(), 0);
        let (targets, sets) = (surface.targets.to_vec(), surface.influences.to_vec());
        let place = |vertex| {
            let deltas =
                targets.iter().map(|target| Vec3::from(target.positions.get(vertex).unwrap()));
            let morph: Vec3 = deltas.zip(pose.morph_weights(node)).map(|(d, &w)| d * w).sum();
            let point = Vec3::from(surface.positions.get(vertex).unwrap()) + morph;
            let by = |matrix| Mat4::from_cols_array_2d(matrix).transform_point3(point);
            let Some(joints) = &joints else { return by(&worlds[node]) };
            let slots = sets[0].joints.get(vertex).unwrap().into_iter();
            let slots = slots.zip(sets[0].weights.get(vertex).unwrap());
            slots.map(|(joint, weight)| by(&joints[usize::from(joint)]) * weight).sum()
        };
        numbered(&surface).into_values().map(place).collect()
    }
}

pub fn farthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// Fails too if the error is so far below its bound that nothing can have been rounded.
#[track_caller]
pub fn assert_within(error: f32, bound: f32) {
    assert!(error <= bound && error >= bound / 200.0, "{error} for a bound of {bound}");
}

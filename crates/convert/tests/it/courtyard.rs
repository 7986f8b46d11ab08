//! A real Blender export, and the same after optimisers.

use std::fs;

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};
use lysa_assets_format::model::{Container, Content};
use lysa_convert::{LossKind, Options};
use lysa_gltf_test_kit::fixture;

use crate::{Output, convert_bytes, corners};

const ORIGINAL: &str = "demo/res/models/courtyard.glb";

fn load(name: &str) -> Output {
    convert_bytes(fs::read(fixture(name)).unwrap(), &Options::default()).unwrap()
}

/// The world position, world normal and final UV at each corner that has a normal map.
fn paving(output: &Output) -> Vec<(Vec3, Vec3, Vec2)> {
    let worlds = output.worlds(None);
    let drawing = output.pack().nodes().enumerate().filter(|(_, node)| node.mesh().is_some());
    let mut found = Vec::new();
    for (node, _) in drawing {
        for surface in output.surfaces_of(node) {
            let slot = output.material_of(&surface).normal_slot;
            let (Some(_), Some(uvs)) = (slot.texture, surface.uv_sets().next()) else { continue };
            let [positions, normals, uvs] = [surface.positions(), surface.normals(), uvs]
                .map(|attribute| corners(&surface, attribute).into_iter().map(Vec4::from));
            let [a, b, c] = slot.transform.map(Vec2::from);
            let for_normals = Mat3::from_mat4(worlds[node]).inverse().transpose();
            found.extend(positions.zip(normals).zip(uvs).map(|((position, normal), uv)| {
                let position = worlds[node].transform_point3(position.xyz());
                (position, (for_normals * normal.xyz()).normalize(), uv.x * a + uv.y * b + c)
            }));
        }
    }
    found
}

#[test]
fn compressed_and_quantised_exports_show_the_same_surface() {
    let original = paving(&load(ORIGINAL));
    for name in
        ["gltfpack-instanced", "gltfpack-meshopt-khr", "transform-meshopt", "transform-draco-webp"]
    {
        let optimised = paving(&load(&format!("courtyard/{name}.glb")));
        assert!(!optimised.is_empty());
        for (position, normal, uv) in optimised {
            let is_same = |(p, n, t): &(Vec3, Vec3, Vec2)| {
                p.distance(position) < 0.01 && n.distance(normal) < 0.02 && t.distance(uv) < 0.01
            };
            assert!(original.iter().any(is_same), "{name}: {position} {normal} {uv}");
        }
    }
}

#[test]
fn the_report_names_the_losses_and_accounts_for_every_byte() {
    let output = load(ORIGINAL);
    assert_eq!(output.lost(LossKind::Skins), ["Tentacule"]);
    assert_eq!(output.lost(LossKind::MorphTargets), ["Slime", "clip Squash"]);
    assert_eq!(output.lost(LossKind::Names).len(), 8);

    let mut found = [0; 4];
    for region in Container::parse(&output.bytes).unwrap().regions() {
        let kind = match region.content {
            Content::Indices | Content::Vertices { .. } => 1,
            Content::Keys { .. } => 2,
            Content::Image(_) => 3,
            _ => 0,
        };
        found[kind] += region.range.len() as u64;
    }
    let bytes = output.report.bytes;
    assert_eq!([bytes.headers, bytes.geometry, bytes.animation, bytes.images], found);
    assert_eq!(bytes.total, output.bytes.len() as u64);
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| load(ORIGINAL).bytes)
    };
    assert!(on(1) == on(2) && on(1) == on(5));
}

//! The vertices of the targets `desktop` and `mobile`, against the exact ones of `lysa`.

use std::collections::BTreeSet;

use glam::Vec3;
use lysa_assets_format::model::{Element, Stream, Surface};
use lysa_convert::{Amount, Bounds};
use lysa_gltf_test_kit::{Gltf, PRIMITIVE, assert_refused, flat_png, json};
use meshoptimizer_rs::{Workspace, analyze_vertex_cache};

use crate::convert;
use crate::shapes::{Ring, assert_within, bounds, farthest_apart, noise, numbered, rounded};

/// The greatest `difference` that rounding makes to an attribute.
fn change<T: Element>(
    gltf: &Gltf,
    bounds: Bounds,
    attribute: for<'a> fn(&Surface<'a>) -> Stream<'a, T>,
    difference: impl Fn(T, T) -> f32,
) -> f32 {
    let [exact, rounded] = [convert(gltf), rounded(gltf, bounds)].map(|output| {
        let surface = output.whole_surface(0, 0);
        let values = attribute(&surface);
        Vec::from_iter(numbered(&surface).into_values().map(|vertex| values.get(vertex).unwrap()))
    });
    exact.into_iter().zip(rounded).map(|(a, b)| difference(a, b)).fold(0.0, f32::max)
}

fn apart<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// The numbers of each triangle's corners.
fn triangles(surface: &Surface<'_>) -> Vec<[u32; 3]> {
    let numbers = surface.uv_sets.to_vec()[1];
    let corners =
        surface.indices.iter().map(|index| numbers.get(index as usize).unwrap()[0] as u32);
    Vec::from_iter(corners).as_chunks().0.to_vec()
}

#[test]
fn positions_keep_their_bound_in_the_scene_at_any_scale() {
    for (radius, scale, bound) in [(1.0, 1.0, 2e-4), (0.01, 300.0, 2e-4), (90.0, 0.01, 5e-3)] {
        let gltf = (Ring::new(radius).gltf())
            .set("nodes.1", json!({ "children": [0], "scale": [scale / 2.0, scale, scale] }));
        let output = rounded(&gltf, bounds(&[("position", bound)]));
        let error = farthest_apart(&convert(&gltf).played(0, None), &output.played(0, None));
        assert_within(error, bound);
        let reported = output.report.rounding.unwrap().position;
        assert!(error <= reported * 1.01 && reported <= bound, "{error} reported as {reported}");
    }
}

#[test]
fn the_bound_shrinks_with_a_small_mesh_and_allows_for_clips_that_enlarge_one() {
    let moved = |gltf: &Gltf, time| {
        let output = rounded(gltf, bounds(&[("motion", 0.0)]));
        farthest_apart(&convert(gltf).played(0, time), &output.played(0, time))
    };
    assert_within(moved(&Ring::new(0.001).gltf(), None), 2e-4 * 0.004);
    let sizes = [[1.0_f32; 3], [40.0; 3]];
    let growing = Ring::new(0.1).gltf().channel((0, "scale"), "LINEAR", &[0.0, 1.0], &sizes);
    assert_within(moved(&growing, Some(1.0)), 2e-4);
}

#[test]
fn morph_targets_and_joints_stay_within_the_bound_on_positions() {
    let gltf =
        Ring::new(0.1).rigged(4).set("nodes.0.weights", [3, -2]).set("nodes.1.scale", [9, 9, 9]);
    let output = rounded(&gltf, bounds(&[("weight", 0.0)]));
    assert_within(farthest_apart(&convert(&gltf).played(0, None), &output.played(0, None)), 2e-4);
}

#[test]
fn directions_keep_their_bound_and_tangents_their_sign() {
    let ring = Ring::new(1.0);
    let tangent = |n: f32| Vec3::from(noise(n + 0.5)).normalize().extend(noise::<1>(n)[0].signum());
    let gltf = ring.gltf().attribute("TANGENT", &ring.each(|n| tangent(n).to_array()));
    let degrees = |a: &[f32], b: &[f32]| {
        Vec3::from_slice(a).distance(Vec3::from_slice(b).normalize()).to_degrees()
    };
    for most in [0.25, 3.0] {
        let bounds = bounds(&[("normal", most)]);
        assert_within(change(&gltf, bounds, |s| s.normals, |a, b| degrees(&a, &b)), most);
        assert_within(change(&gltf, bounds, |s| s.tangents, |a, b| degrees(&a, &b)), most);
        assert_eq!(change(&gltf, bounds, |s| s.tangents, |a, b| (a[3] - b[3]).abs()), 0.0);
    }
}

#[test]
fn uvs_keep_their_bound_on_the_texture_and_stay_exact_without_filtering() {
    let tiled =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [50, 1] } } });
    let plain = Ring::new(1.0).gltf();
    let textured =
        plain.clone().texture(&flat_png(4, [9; 4])).material(json!({ "emissiveTexture": tiled }));
    let unfiltered =
        textured.clone().set("textures.0.sampler", 0).set("samplers.0.magFilter", 9728);
    let moved = |gltf| change(gltf, Bounds::default(), |s| s.uv_sets.to_vec()[0], apart);
    assert_within(moved(&plain), 1.0 / 16_384.0);
    assert_within(50.0 * moved(&textured), 1.0 / 16_384.0);
    assert_eq!(moved(&unfiltered), 0.0);
}

#[test]
fn dark_colours_keep_their_bound_too() {
    let ring = Ring::new(1.0);
    let gltf = ring.gltf().attribute("COLOR_0", &ring.each(|n| noise::<4>(n).map(|x| x.powi(4))));
    let share = |a: [f32; 4], b: [f32; 4]| apart([1.0; 4], [0, 1, 2, 3].map(|i| b[i] / a[i]));
    assert_within(change(&gltf, Bounds::default(), |s| s.colors, share), 1.0 / 256.0);
}

#[test]
fn weights_keep_their_bound_and_their_sum() {
    let gltf = Ring::new(1.0).rigged(4);
    for most in [1.0 / 512.0, 0.05] {
        let of = |difference: fn([f32; 4], [f32; 4]) -> f32| {
            change(
                &gltf,
                bounds(&[("weight", most)]),
                |s| s.influences.to_vec()[0].weights,
                difference,
            )
        };
        assert_within(of(apart), most);
        assert!(of(|_, weights| (weights.iter().sum::<f32>() - 1.0).abs()) < 1e-6);
    }
}

#[test]
fn bounds_of_zero_change_no_number() {
    let ring = Ring::new(1.0);
    let gltf = ring.rigged(4).attribute("COLOR_0", &ring.each(|n| noise::<4>(n).map(f32::abs)));
    let gltf = gltf.set("nodes.0.weights", [1, 1]);
    assert_eq!(convert(&gltf).played(0, None), rounded(&gltf, Bounds::EXACT).played(0, None));
    assert_eq!(change(&gltf, Bounds::EXACT, |s| s.normals, apart), 0.0);
    assert_eq!(change(&gltf, Bounds::EXACT, |s| s.colors, apart), 0.0);
    assert_eq!(change(&gltf, Bounds::EXACT, |s| s.uv_sets.to_vec()[0], apart), 0.0);
}

#[test]
fn the_surfaces_of_a_mesh_still_meet() {
    let ring = Ring::new(1.0);
    let (first, second) = ring.indices.split_at(900);
    let gltf = ring.gltf().indices(first);
    let primitive = gltf.json["meshes"][0]["primitives"][0].clone();
    let gltf = gltf.set("meshes.0.primitives.1", primitive).indices(second);
    let output = rounded(&gltf, bounds(&[("position", 0.01)]));
    let [a, b] = [0, 1].map(|surface| output.whole_surface(0, surface));
    let (in_a, in_b) = (numbered(&a), numbered(&b));
    let shared = Vec::from_iter(in_a.keys().filter(|number| in_b.contains_key(number)));
    assert!(shared.iter().any(|&&n| a.positions.get(in_a[&n]) != Some(ring.positions[n])));
    assert!(shared.iter().all(|n| a.positions.get(in_a[n]) == b.positions.get(in_b[n])));
}

#[test]
fn an_open_border_stays_exact_in_every_pose() {
    let mut ring = Ring::new(1.0);
    let hole = ring.indices.drain(600..606).map(|vertex| vertex as usize).collect::<BTreeSet<_>>();
    let gltf = ring.rigged(4).set("nodes.0.weights", [1.0, 0.5]).set("nodes.2.scale", [1, 2, 3]);
    let coarse = bounds(&[("position", 0.01), ("weight", 0.05)]);
    let [exact, got] =
        [convert(&gltf), rounded(&gltf, coarse)].map(|output| output.played(0, None));
    assert_ne!(exact, got);
    assert!(hole.into_iter().all(|vertex| exact[vertex] == got[vertex]));
}

#[test]
fn closed_tiles_of_a_kit_still_touch_along_their_sides() {
    let gltf = Ring::new(0.7).gltf();
    let outputs = [convert(&gltf), rounded(&gltf, bounds(&[("position", 0.01)]))];
    for side in [Vec3::X, Vec3::NEG_Y, Vec3::new(0.5, 0.0, 0.75_f32.sqrt())] {
        let [exact, got] = outputs.each_ref().map(|output| {
            output.played(0, None).into_iter().max_by(|a, b| a.dot(side).total_cmp(&b.dot(side)))
        });
        assert_eq!(exact, got);
    }
}

#[test]
fn meshes_that_touch_in_the_scene_still_do() {
    // A vertex on the inside of each ring, and so on none of their outer sides.
    const INNER: usize = 60;
    let (large, small) = (Ring::new(1.0), Ring::new(0.23));
    let offset = Vec3::from(large.positions[INNER]) - 2.0 * Vec3::from(small.positions[INNER]);
    let gltf = large.gltf();
    let mesh = gltf.json["meshes"][0].clone();
    let gltf = (gltf.set("meshes.1", mesh))
        .data("meshes.1.primitives.0.attributes.POSITION", &small.positions)
        .set("nodes.1", json!({ "mesh": 1, "translation": offset.to_array(), "scale": [2, 2, 2] }));
    let gap = |gltf: &Gltf| {
        let output = rounded(gltf, bounds(&[("position", 0.01)]));
        let [a, b] = [0, 1].map(|node| output.played(node, None)[INNER]);
        a.with_y(0.0).distance(b.with_y(0.0))
    };
    assert!(gap(&gltf) < 1e-6);
    assert!(gap(&gltf.set("nodes.1.translation.1", 5)) > 1e-4, "apart, they are free to move");
}

#[test]
fn triangles_are_ordered_for_the_cache_unless_they_are_blended() {
    let gltf = Ring::new(1.0).gltf();
    let (exact, ordered) = (convert(&gltf), rounded(&gltf, Bounds::default()));
    let [before, after] = [&exact, &ordered].map(|output| output.whole_surface(0, 0));
    let misses = |surface: &Surface<'_>| {
        let (indices, count) = (Vec::from_iter(surface.indices.iter()), surface.positions.len());
        analyze_vertex_cache(&indices, count, 16, 0, 0, &mut Workspace::default()).unwrap().acmr
    };
    assert!(misses(&after) < 0.5 * misses(&before));
    let set = |surface| BTreeSet::from_iter(triangles(surface));
    assert_eq!(set(&before), set(&after));
    let next_new = |next, index| (index <= next).then_some(next + u32::from(index == next));
    assert!(after.indices.iter().try_fold(0, next_new).is_some(), "vertices are fetched in order");

    let glass = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    for material in [json!({ "alphaMode": "BLEND" }), json!({ "extensions": glass })] {
        let blended = rounded(&gltf.clone().material(material), Bounds::default());
        assert_eq!(triangles(&blended.whole_surface(0, 0)), triangles(&before));
    }
}

#[test]
fn equal_vertices_are_joined_and_tangents_made_only_for_what_reads_them() {
    let corners = [0, 1, 2, 0, 2, 3].map(|corner| lysa_gltf_test_kit::QUAD[corner]);
    let soup = Gltf::mesh(&corners).attribute("TEXCOORD_0", &corners.map(|[x, y, _]| [x, y]));
    let counts = |gltf: &Gltf| {
        let output = rounded(gltf, Bounds::default());
        let surface = output.whole_surface(0, 0);
        (surface.positions.len(), surface.tangents.len())
    };
    assert_eq!(counts(&soup), (4, 0));
    let bumpy = json!({ "normalTexture": { "index": 0 } });
    assert_eq!(counts(&soup.clone().texture(&flat_png(4, [128; 4])).material(bumpy)), (4, 4));
    let mut torn = [[0.0_f32; 3]; 6];
    torn[3][2] = 1.0;
    assert!(counts(&soup.data(&format!("{PRIMITIVE}.targets.0.POSITION"), &torn)).0 > 4);
}

#[test]
fn a_bound_is_a_known_name_and_a_number_from_zero() {
    for text in ["-1", "nan", "inf", "1mm", ""] {
        assert_refused(text.parse::<Amount>(), &["not a number from 0"]);
    }
    assert_eq!("-0".parse::<Amount>().unwrap(), Amount::ZERO);
    assert_refused(Bounds::default().set("colour", Amount::ZERO), &["\"colour\"", "color"]);
}

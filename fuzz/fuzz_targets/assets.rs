//! An `.assets` file: every accessor, the index, and posing with every clip.

#![no_main]

use std::hint::black_box;

use lysa_assets_format::AssetsPack;
use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| {
    let Some(pack) = ok(AssetsPack::parse(data)) else { return };
    black_box(pack.images().flat_map(|image| image.levels()).flat_map(|level| level.rows()).last());
    black_box((pack.textures().last(), pack.materials().last()));
    black_box(pack.nodes().flat_map(|node| node.children()).last());
    for surface in pack.meshes().flat_map(|mesh| mesh.surfaces()) {
        black_box((surface.indices(), surface.positions(), surface.normals(), surface.tangents()));
        black_box(surface.uv_sets().last());
    }
    for clip in pack.clips() {
        black_box((
            clip.duration(),
            clip.tracks().map(|track| (track.times(), track.keys())).last(),
        ));
    }

    let Some(index) = ok(pack.index()) else { return };
    let mut pose = index.graph().pose();
    for animation in index.graph().animations() {
        for time in [-1.0, 0.0, animation.duration() / 3.0, f32::INFINITY, f32::NAN] {
            pose.play(animation, time).play_unblended(animation, time);
        }
    }
    assert_eq!(pose.world_matrices().len(), pack.nodes().len());
});

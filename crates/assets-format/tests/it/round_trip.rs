//! Random geometry and keys come back as they were written.

use fastrand::Rng;
use lysa_assets_format::raw::Vector;
use lysa_assets_format::{AssetsPack, ImageFormat, Interpolation, TrackKind, write};

use crate::{samples, write_file};

fn vectors<const N: usize>(random: &mut Rng, count: usize) -> Vec<[f32; N]> {
    (0..count).map(|_| std::array::from_fn(|_| random.f32())).collect()
}

#[test]
fn surfaces_come_back_with_indices_relative_to_their_mesh() {
    for seed in 0..20 {
        let random = &mut Rng::with_seed(seed);
        let (uvs, points, tangents) =
            (vectors(random, 300), vectors(random, 300), vectors(random, 300));
        let indices: Vec<_> = (0..300).map(|_| random.u32(..10)).collect();
        let surface = |random: &mut Rng| {
            let count = random.usize(10..150);
            write::Surface {
                material: random.bool().then_some(0),
                indices: &indices[3 * random.usize(..=100)..],
                positions: &points[..count],
                normals: &points[count..][..count * random.usize(..2)],
                tangents: &tangents[..count * random.usize(..2)],
                uv_sets: (0..random.usize(..3)).map(|set| &uvs[set..][..count]).collect(),
            }
        };
        let mut scene = samples::scene();
        for _ in 0..3 {
            let surfaces = (0..random.usize(..4)).map(|_| surface(random)).collect();
            scene.meshes.push(write::Mesh { name: "maillé", surfaces });
        }

        let file = write_file(&scene, ImageFormat::BC7);
        let index = AssetsPack::parse(&file).unwrap().index().unwrap();
        assert_eq!(index.meshes().len(), scene.meshes.len());
        for (read, written) in index.meshes().iter().zip(&scene.meshes) {
            assert_eq!(
                (read.name(), read.surfaces().len()),
                (written.name, written.surfaces.len())
            );
            let mut base = 0;
            for (read, written) in read.surfaces().zip(&written.surfaces) {
                assert_eq!((read.material(), read.base_vertex()), (written.material, base));
                assert!(read.indices().iter().map(|i| i.get() - base).eq(written.indices.to_vec()));
                assert!(read.positions().iter().map(Vector::xyz).eq(written.positions.to_vec()));
                assert!(read.normals().iter().map(Vector::xyz).eq(written.normals.to_vec()));
                assert!(read.tangents().iter().map(Vector::xyzw).eq(written.tangents.to_vec()));
                assert!(read.uv_sets().flatten().map(Vector::xy).eq(written.uv_sets.concat()));
                base += written.positions.len() as u32;
            }
        }
    }
}

#[test]
fn each_track_finds_its_own_keys() {
    let keys = vectors(&mut Rng::with_seed(0), 100);
    let times: Vec<_> = (0..100).map(|key| key as f32).collect();
    let track = |first: usize| write::Track {
        node: first % 2,
        kind: TrackKind::Scale,
        interpolation: Interpolation::Step,
        times: &times[first..],
        keys: &keys[first..],
    };
    let firsts = [vec![3, 99], vec![], vec![0, 50, 7]];
    let clip = |firsts: &Vec<usize>| write::Clip {
        name: "",
        tracks: firsts.iter().map(|&f| track(f)).collect(),
    };
    let scene = write::Scene { clips: firsts.iter().map(clip).collect(), ..samples::scene() };

    let file = write_file(&scene, ImageFormat::BC7);
    let clips = AssetsPack::parse(&file).unwrap().clips();
    assert!(clips.clone().map(|clip| clip.duration()).eq([99.0, 0.0, 99.0]));
    for (read, first) in clips.flat_map(|clip| clip.tracks()).zip(firsts.concat()) {
        assert_eq!((read.node(), read.times()[0].get()), (first % 2, first as f32));
        assert!(read.keys().iter().map(Vector::xyzw).eq(keys[first..].to_vec()));
    }
}

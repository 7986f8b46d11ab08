//! Damaged files give errors, never panics.

use std::hint::black_box;

use lysa_assets_format::{AssetsPack, ErrorKind, ImageFormat, ParseError, write};

use crate::samples::{NARROW, WIDE};
use crate::{patched, write_file};

/// Calls every accessor, and checks that iterators give as many items as they promise.
fn visit(file: &[u8]) -> Result<(), ParseError> {
    fn all<T>(records: impl ExactSizeIterator<Item = T>) -> Vec<T> {
        let promised = records.len();
        let records: Vec<_> = records.collect();
        assert_eq!(records.len(), promised);
        records
    }
    let pack = AssetsPack::parse(file)?;
    for image in all(pack.images()) {
        let known = image.format().texture_format().is_some();
        assert_eq!(image.levels().count() as u32, if known { image.level_count() } else { 0 });
        for level in image.levels() {
            assert_eq!(all(level.rows()).concat().len() as u64, level.layout().tight_len());
        }
    }
    black_box((all(pack.textures()), all(pack.materials()), all(pack.nodes())));
    for surface in all(pack.meshes()).iter().flat_map(|mesh| all(mesh.surfaces())) {
        assert_eq!(surface.raw().0.positions.count, surface.positions().len() as u32);
        black_box((
            surface.indices(),
            surface.normals(),
            surface.tangents(),
            all(surface.uv_sets()),
        ));
    }
    black_box(all(pack.clips()).iter().map(|clip| all(clip.tracks())).collect::<Vec<_>>());

    let graph = pack.index()?.into_graph();
    for animation in graph.animations() {
        for time in [-1.0, 0.5, f32::INFINITY, f32::NAN] {
            black_box(
                graph.pose().play(animation, time).play_unblended(animation, time).world_matrices(),
            );
        }
    }
    Ok(())
}

#[test]
fn every_alignment_reads() {
    for shift in 0..16 {
        for file in [NARROW, WIDE] {
            visit(&[&[0; 16][..shift], file].concat()[shift..]).unwrap();
        }
    }
}

#[test]
fn every_truncation_is_called_one() {
    for file in [NARROW, WIDE] {
        for len in 0..file.len() {
            assert_eq!(visit(&file[..len]).unwrap_err().kind(), ErrorKind::Truncated, "{len}");
        }
    }
}

#[test]
fn changed_bytes_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for file in [NARROW, WIDE] {
        let structure = file.len() - 1024;
        for offset in 0..structure {
            for value in [0, 1, 0x80, 0xff] {
                refused += usize::from(visit(&patched(file, offset, &[value])).is_err());
            }
            let twice = patched(file, random.usize(..structure), &[random.u8(..4)]);
            refused += usize::from(visit(&patched(&twice, offset, &[0xff; 4])).is_err());
        }
    }
    assert!(refused > 1000, "only {refused} damaged files were refused");
}

#[test]
fn each_fault_is_named_with_its_place() {
    use ErrorKind::*;
    let cases: [(usize, &[u8], ErrorKind, &str); 20] = [
        (0, b"X", BadMagic, "not an .assets file"),
        (0, b"glTF", BadMagic, "this is a glTF file"),
        (0, b"version https://git-lfs", BadMagic, "this is a Git LFS pointer"),
        (8, &[3], UnsupportedVersion, "only versions 1 and 2"),
        (36, b"RS\x02\x01", UnsupportedVersion, "at byte 36: the animation key rule"),
        (12, &[0xff; 4], Truncated, "image "),
        (48, &[b'x'; 64], BadName, "image 0, at byte 48: its name"),
        (116, &[0], BadImage, "image 0, at byte 48: its width"),
        (160, &[0xfc, 3], BadImage, "image 0, at byte 48: a mip level"),
        (176, &[1], BadReference, "texture 0, at byte 176: its image does not exist (found 1)"),
        (188, &[4], BadCode, "texture 0, at byte 176: its address mode"),
        (292, &[1], BadReference, "material 0, at byte 196: its texture"),
        (764, &[1], BadRange, "mesh 0, at byte 760: a surface's indices lie outside"),
        (768, &[2], BadRange, "mesh 0, at byte 760: a surface's indices are not whole"),
        (776, &[2], BadRange, "mesh 0, at byte 760: a surface has more normals"),
        (968, &[2], BadReference, "node 0, at byte 808: one of its children"),
        (968, &[0], BadHierarchy, "node 0, at byte 808: its ancestors form a cycle"),
        (1204, &[0], BadCode, "clip 0, at byte 1200: a track's kind"),
        (1220, &[3], BadIndex, "mesh 0, at byte 692: an index names"),
        (1440, &2_f32.to_le_bytes(), BadTrack, "clip 0, at byte 1132: a track's times"),
    ];
    for (offset, bytes, kind, message) in cases {
        let error = visit(&patched(NARROW, offset, bytes)).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().starts_with(message), "{error}");
    }
    assert_eq!(visit(&[NARROW, &[0]].concat()).unwrap_err().kind(), TrailingData);
}

#[test]
fn what_the_engine_ignores_is_ignored() {
    for file in [NARROW, WIDE] {
        for (offset, bytes) in
            [(6, &[7; 2][..]), (36, &[0xcc; 4]), (40, &[0; 8]), (152, &[0xff; 8])]
        {
            visit(&patched(file, offset, bytes)).unwrap();
        }
    }
}

#[test]
fn a_name_cut_inside_a_character_keeps_the_rest() {
    let file = patched(NARROW, 48, b"caf\xc3\0");
    assert_eq!(AssetsPack::parse(&file).unwrap().images().next().unwrap().name(), "caf");
}

#[test]
fn surfaces_may_share_elements_but_not_without_bound() {
    let indices = vec![0; 30_000];
    let file_with = |count: usize| {
        let mut surfaces = vec![write::Surface::default(); count];
        surfaces[0] =
            write::Surface { indices: &indices, positions: &[[0.0; 3]], ..Default::default() };
        let meshes = vec![write::Mesh { name: "", surfaces }];
        let mut file = write_file(&write::Scene { meshes, ..Default::default() }, ImageFormat::BC1);
        (1..count).for_each(|surface| file.copy_within(116..156, 116 + 40 * surface));
        file
    };
    assert!(AssetsPack::parse(&file_with(500)).is_ok());
    assert_eq!(AssetsPack::parse(&file_with(600)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn images_may_share_bytes_but_not_without_bound() {
    const RECORD: usize = 96 + 16;
    let image = write::Image { name: "", width: 512, height: 512, level_count: 1 };
    let one =
        write_file(&write::Scene { images: vec![image], ..Default::default() }, ImageFormat::BC7);
    let file_with = |count: u8| {
        let (header, rest) = one.split_at(48);
        let records = rest[..RECORD].repeat(count.into());
        [&patched(header, 12, &[count]), &records, &rest[RECORD..]].concat()
    };
    assert!(AssetsPack::parse(&file_with(64)).is_ok());
    assert_eq!(AssetsPack::parse(&file_with(65)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

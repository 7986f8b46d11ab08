//! A damaged whole model is an error with its place, never a panic or a wrong table.

use std::hint::black_box;

use lysa_assets_format::model::{Clip, Container, Model};
use lysa_assets_format::write::{self, Writer};
use lysa_assets_format::{AssetsPack, ErrorKind, ParseError};

use crate::patched;
use crate::samples::whole::{version_2, with_tail};

/// Where the chunks start, and where the trailer does.
fn chunk_range(file: &[u8]) -> std::ops::Range<usize> {
    let container = Container::parse(file).unwrap();
    container.chunks().next().unwrap().offset - 12..container.tail().unwrap().end - 32
}

fn chunk_at(file: &[u8], tag: &[u8; 4]) -> usize {
    Container::parse(file).unwrap().chunks().find(|chunk| &chunk.tag == tag).unwrap().offset
}

/// Changes bytes as a faulty writer would, with a checksum to match.
fn rewritten(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let (chunks, file) = (chunk_range(file), patched(file, offset, bytes));
    patched(&file, chunks.end + 16, &crc32fast::hash(&file[chunks]).to_le_bytes())
}

fn visit(file: &[u8]) -> Result<(), ParseError> {
    let container = Container::parse(file)?;
    black_box((container.model().meshes.to_vec(), container.regions()));
    let graph = container.model().graph()?;
    for animation in graph.animations() {
        let world = graph.pose().blend(animation, 0.5, 0.5).world_matrices();
        graph.skins().iter().for_each(|skin| _ = black_box(skin.joint_matrices(&world).last()));
    }
    Ok(())
}

#[test]
fn any_changed_byte_of_the_tables_is_found() {
    for file in [with_tail(), version_2()] {
        let chunks = chunk_range(&file);
        for offset in chunks.clone().chain(chunks.end + 8..chunks.end + 20) {
            let error = Model::parse(&patched(&file, offset, &[file[offset] ^ 4])).unwrap_err();
            assert!((48..chunks.end + 32).contains(&error.offset()), "{offset}: {error}");
        }
    }
}

#[test]
fn faulty_tables_with_a_right_checksum_never_panic() {
    let file = version_2();
    let refused = chunk_range(&file)
        .flat_map(|offset| [1, 0xff].map(|value| visit(&rewritten(&file, offset, &[value]))))
        .filter(Result::is_err);
    assert!(refused.count() > 1000);
}

/// The bits of what every track gives at a few times.
fn samples(model: &Model<'_>) -> Option<Vec<u32>> {
    let (graph, mut samples) = (model.graph().ok()?, Vec::new());
    for clip in graph.animations() {
        for time in [0.0, 0.5, clip.duration()] {
            samples.extend(clip.channels().flat_map(|channel| channel.sample(time)));
            clip.weight_channels().for_each(|channel| samples.extend(channel.sample(time)));
        }
    }
    Some(samples.into_iter().map(|x| if x.is_nan() { f32::NAN } else { x }.to_bits()).collect())
}

#[test]
fn tracks_read_in_place_agree_with_tracks_decoded_one_by_one() {
    let (file, mut compared) = (version_2(), 0);
    let first_track = chunk_at(&file, b"CLIP") + 23;
    for offset in first_track..first_track + 3 * 55 {
        for value in [0, 1, 2, 3, 4, 5, 16, 0xff, file[offset] ^ 1, file[offset] ^ 4] {
            let changed = rewritten(&file, offset, &[value]);
            let Ok(in_place) = Model::parse(&changed) else { continue };
            let clips = in_place.clips.iter().map(|clip| {
                assert_eq!(clip.tracks.iter().count(), 3, "byte {offset} as {value}");
                Clip { tracks: clip.tracks.to_vec().into(), ..clip }
            });
            let decoded = Model { clips: clips.collect(), ..in_place.clone() };
            assert_eq!(samples(&in_place), samples(&decoded), "byte {offset} as {value}");

            let bare = write::Model {
                nodes: vec![Default::default(); 3].into(),
                clips: decoded.clips,
                ..Default::default()
            };
            let written = Writer::version_2(std::io::Cursor::new(Vec::new()), &bare);
            assert_eq!(written.is_ok(), in_place.graph().is_ok(), "byte {offset} as {value}");
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn every_truncation_is_called_one() {
    for file in [with_tail(), version_2()] {
        for len in 0..file.len() {
            assert_eq!(visit(&file[..len]).unwrap_err().kind(), ErrorKind::Truncated, "{len}");
        }
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    let file = with_tail();
    let (trailer, textures) = (chunk_range(&file).end, chunk_at(&file, b"TEXS"));
    let (first_track, scene) = (chunk_at(&file, b"CLIP") + 23, chunk_at(&file, b"SCEN"));
    for (offset, byte, kind, place) in [
        (trailer + 31, 0, ErrorKind::BadTail, trailer),
        (trailer + 5, 1, ErrorKind::BadTail, trailer),
        (textures - 2, 1, ErrorKind::BadTail, textures - 12),
        (textures + 5, 9, ErrorKind::BadReference, textures + 4),
        (textures + 9, 7, ErrorKind::BadCode, textures + 9),
        (scene + 4, 0xff, ErrorKind::BadName, scene),
        (first_track + 4, 3, ErrorKind::BadCode, first_track + 4),
        (first_track + 10, 1, ErrorKind::BadRange, first_track + 6),
        (first_track + 14, 1, ErrorKind::BadTrack, first_track),
        (first_track + 22, 1, ErrorKind::UnsupportedVersion, first_track + 6),
    ] {
        let damaged = rewritten(&file, offset, &[byte]);
        let error = Model::parse(&damaged).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, place), "{error}");
        assert!(AssetsPack::parse(&damaged).is_ok(), "Lysa's view is still whole");
    }
}

#[test]
fn an_unknown_chunk_is_skipped() {
    for file in [with_tail(), version_2()] {
        let renamed = rewritten(&file, chunk_at(&file, b"SCEN") - 12, b"NEWS");
        let expected = Model { scene: Default::default(), ..Model::parse(&file).unwrap() };
        assert_eq!(Model::parse(&renamed).unwrap(), expected);
    }
}

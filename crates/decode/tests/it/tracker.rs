use lysa_decode::tracker::{Format, Module};
use lysa_decode::{Bytes, ErrorKind};

use crate::support::*;

const SAMPLE: [i8; 8] = [0, 64, 127, 64, 0, -64, -128, -64];

/// A file of zeros with the given bytes at the given offsets. The last ends the file.
fn layout(pieces: &[(usize, &[u8])]) -> Bytes {
    let mut file = Vec::new();
    for (at, piece) in pieces {
        file.resize(file.len().max(at + piece.len()), 0);
        file[*at..][..piece.len()].copy_from_slice(piece);
    }
    file.into()
}

// Each song plays one 64-row pattern twice, with one note on row 1 of channel 1, and has one looping
// sample.

fn protracker() -> Bytes {
    layout(&[
        (0, b"Song"),
        (42, &[0, 4, 0, 64, 0, 1, 0, 3]),
        (950, &[2, 127]),
        (1080, b"M.K."),
        (1084 + 20, &[0x01, 0xAC, 0x10, 0]),
        (1084 + 1024, &SAMPLE.map(i8::cast_unsigned)),
    ])
}

fn scream_tracker() -> Bytes {
    layout(&[
        (0, b"Song"),
        (28, &[0x1A, 16, 0, 0, 2, 0, 1, 0, 1, 0, 0, 0, 0x20, 0x13, 2, 0]),
        (44, b"SCRM\x40\x06\x7D\xB0"),
        (64, &[&[0, 8][..], &[255; 30], &[0, 0, 7, 0, 12, 0]].concat()),
        (112, &[1]),
        (126, &[17, 0]),
        (128, &words(&[8, 2, 8, 0x0100_0040, 8363])),
        (188, b"SCRS"),
        (192, &[69, 0, 0, 0x21, 0x40, 1]),
        (272, &SAMPLE.map(|value| value.cast_unsigned() ^ 0x80)),
    ])
}

fn fast_tracker() -> Bytes {
    let cells = [&[0x80; 3][..], &[0x83, 49, 1], &[0x80; 124]].concat();
    let deltas = [0, 64, 63, -63, -64, -64, -64, 64].map(i8::cast_unsigned);
    layout(&[
        (0, b"Extended Module: Song"),
        (37, &[0x1A]),
        (58, &[4, 1, 20, 1, 0, 0, 2, 0, 0, 0, 2, 0, 1, 0, 1, 0, 1, 0, 6, 0, 125, 0]),
        (336, &[9, 0, 0, 0, 0, 64, 0, 130, 0]),
        (345, &cells),
        (475, &words(&[263])),
        (475 + 27, &[1, 0, 40]),
        (738, &words(&[8, 2, 6, 0x8001_0040])),
        (778, &deltas),
    ])
}

fn impulse_tracker() -> Bytes {
    layout(&[
        (0, b"IMPMSong"),
        (32, &[3, 0, 0, 0, 1, 0, 1, 0, 0x14, 2, 0x14, 2, 9, 0, 0, 0, 128, 48, 6, 125, 128]),
        (64, &[[32; 64], [64; 64]].concat()),
        (192, &[0, 0, 255]),
        (195, &words(&[208, 288])),
        (208, b"IMPS"),
        (225, &[64, 0x11, 64]),
        (254, &[1]),
        (256, &words(&[8, 2, 8, 8363, 0, 0, 364])),
        (288, &[68, 0, 64, 0, 0, 0, 0, 0, 0, 0x82, 3, 48, 1]),
        (364, &SAMPLE.map(i8::cast_unsigned)),
    ])
}

fn songs() -> [(Format, Bytes); 4] {
    [
        (Format::Mod, protracker()),
        (Format::S3m, scream_tracker()),
        (Format::Xm, fast_tracker()),
        (Format::It, impulse_tracker()),
    ]
}

#[test]
fn all_four_formats_give_the_song() {
    for (format, file) in songs() {
        let module = Module::decode(file.clone()).unwrap();
        assert_eq!((module.format, &*module.title, &module.encoded), (format, "Song", &file));
        assert_eq!((module.channels, module.speed, module.tempo), (2, 6, 125), "{format:?}");
        assert_eq!(
            (&*module.order, module.duration.as_millis()),
            (&[0, 0][..], 15_360),
            "{format:?}"
        );
        let notes: Vec<_> =
            module.patterns[&0].iter().map(|n| (n.row, n.channel, n.pitch, n.instrument)).collect();
        assert_eq!(notes, [(1, 1, 48, Some(0))], "{format:?}");
        let sample = &module.instruments[0].samples[0];
        assert_eq!(*sample.pcm, SAMPLE.map(|value| i16::from(value) << 8), "{format:?}");
        assert_eq!(sample.loop_frames, Some(2..8), "{format:?}");
    }
}

#[test]
fn a_header_cannot_promise_more_than_the_file_has() {
    let mut file = fast_tracker().to_vec();
    file[738..742].fill(0xFF);
    assert_fails(
        Module::decode(file.into()),
        ErrorKind::Invalid,
        "needs at least 4294968073 bytes",
    );
    assert_fails(Module::decode(fixture("sweep.ogg")), ErrorKind::Invalid, "MOD, S3M, XM or IT");
}

#[test]
fn withstands_bad_input() {
    for (_, file) in songs() {
        assert_cuts_fail(&file, 1, Module::decode);
        assert_survives_damage(&file, 60, Module::decode);
        assert_any_alignment(&file, Module::decode);
    }
}

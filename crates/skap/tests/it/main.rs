//! The format, against Sparky's own file and against damage.

mod build_version;
mod damage;
mod lookup;
mod reference;
mod round_trip;

use std::io::Cursor;
use std::path::Path;

use skap::{Kind, SampleFormat, WriteOptions, Writer};

type MemoryWriter = Writer<Cursor<Vec<u8>>>;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/skap").join(name))
        .unwrap()
}

fn options() -> WriteOptions {
    WriteOptions::new("202405201829".parse().unwrap())
}

fn writer(assets: &[(Kind, &str)]) -> MemoryWriter {
    Writer::new(Cursor::default(), assets.iter().copied(), &options()).unwrap()
}

fn finish(writer: MemoryWriter) -> Vec<u8> {
    writer.finish().unwrap().into_inner()
}

/// Records: the image at byte 32, the sound at 576, the MP3's at 1120, the block at 1664 and its records from 1696.
fn every_kind() -> Vec<u8> {
    let mut writer = writer(&[
        (Kind::Image, "i.png"),
        (Kind::Sound, "r.wav"),
        (Kind::Music, "m.mp3"),
        (Kind::Model, "m.glb"),
        (Kind::Shader, "s.spv"),
    ]);
    writer.write_image("i.png", 2, 1, b"rgbaRGBA").unwrap();
    writer.write_sound("r.wav", 8000, 2, SampleFormat::I16, b"llrrLLRR").unwrap();
    writer.write_bytes("m.mp3", b"music").unwrap();
    writer.write_bytes("m.glb", b"model").unwrap();
    writer.write_bytes("s.spv", b"shader").unwrap();
    finish(writer)
}

fn patched(mut pack: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    pack[at..][..bytes.len()].copy_from_slice(bytes);
    pack
}

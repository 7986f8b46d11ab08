//! Fixture builders and checks that the modules share.

use std::fmt::Debug;
use std::io::Write;

use lysa_decode::{Bytes, ErrorKind, Result, Vfs};
use lysa_vfs::MemorySource;

pub fn fixture(name: &str) -> Bytes {
    let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(path).unwrap().into()
}

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Bytes {
    let pixels: Vec<u8> =
        (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file.into()
}

pub fn zlib(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
}

/// Cuts `file` at every `step`th length. A cut may be accepted only if it loses nothing.
#[track_caller]
pub fn assert_cuts_fail<T: Debug + PartialEq>(
    file: &Bytes,
    step: usize,
    decode: impl Fn(Bytes) -> Result<T>,
) {
    let whole = decode(file.clone()).unwrap();
    for length in (0..file.len()).rev().step_by(step).chain([0]) {
        if let Ok(value) = decode(file.slice(..length)) {
            assert_eq!(value, whole, "cut to {length} of {} bytes", file.len());
        }
    }
}

/// Changes a few bytes at a time, from a fixed seed. None may panic, and some must be noticed.
#[track_caller]
pub fn assert_survives_damage<T>(file: &[u8], rounds: usize, decode: impl Fn(Bytes) -> Result<T>) {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let mut refused = 0;
    for round in 0..rounds {
        let mut damaged = file.to_vec();
        // Headers come first, and that is where the sizes are.
        let span = if round % 2 == 0 { file.len() } else { file.len().min(200) };
        for _ in 0..=round % 3 {
            damaged[random() % span] = [0, 0xFF, b'9', random() as u8][random() % 4];
        }
        refused += usize::from(decode(damaged.into()).is_err());
    }
    assert!(refused > 0, "no damage was noticed");
}

/// Decodes `file` from each of 16 consecutive addresses.
#[track_caller]
pub fn assert_any_alignment<T: Debug + PartialEq>(
    file: &[u8],
    decode: impl Fn(Bytes) -> Result<T>,
) {
    let expected = decode(Bytes::copy_from_slice(file)).unwrap();
    for offset in 0..16 {
        let shifted = Bytes::from([&vec![0; offset][..], file].concat()).slice(offset..);
        assert_eq!(decode(shifted).unwrap(), expected);
    }
}

/// A file system of one layer, named `base`.
pub fn files<const N: usize>(files: [(&str, Bytes); N]) -> Vfs {
    Vfs::builder().layer("base", MemorySource::from_files(files).unwrap()).build()
}

pub fn json(value: serde_json::Value) -> Bytes {
    serde_json::to_vec_pretty(&value).unwrap().into()
}

/// `base` with one file added or replaced.
pub fn with_file(base: &Vfs, name: &str, file: impl Into<Bytes>) -> Vfs {
    let edit = MemorySource::from_files([(name, file.into())]).unwrap();
    Vfs::builder().layer("edit", edit).layer("base", base.clone()).build()
}

/// `base` with one piece of text in one file replaced.
#[track_caller]
pub fn edited(base: &Vfs, name: &str, from: &str, to: &str) -> Vfs {
    let text = base.read_to_string(name).unwrap();
    assert!(text.contains(from), "{name} has no {from}");
    with_file(base, name, text.replacen(from, to, 1))
}

/// The text file `name` must load the same however it is saved, and fail cleanly when damaged.
#[track_caller]
pub fn assert_sturdy_text<T: Debug + PartialEq>(
    base: &Vfs,
    name: &str,
    load: impl Fn(&Vfs) -> Result<T>,
) {
    let load = |file: Bytes| load(&with_file(base, name, file));
    let text = base.read_to_string(name).unwrap();
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let expected = load(text.clone().into()).unwrap();
    let padded = format!("\n{text}\n\n").into_bytes();
    for saved in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows.clone().into(), padded]
    {
        assert_eq!(load(saved.into()).unwrap(), expected);
    }
    assert_cuts_fail(&text.clone().into(), text.len() / 100 + 1, load);
    assert_survives_damage(text.as_bytes(), 100, load);
}

/// A zip of stored files, written by the `zip` crate.
pub fn zip<const N: usize>(files: [(&str, Bytes); N]) -> Bytes {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, file) in files {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&file).unwrap();
    }
    writer.finish().unwrap().into_inner().into()
}

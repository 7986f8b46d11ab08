//! The contract of `.skap`.

use std::io::Cursor;
use std::mem::offset_of;

use anyhow::Result;
use serde_json::{Value, json};
use skap::raw::{AudioRecord, BlockHeader, BlockRecord, Header, ImageRecord, RECORD_SIZE};
use skap::{Index, Info, Kind, Pack, SampleFormat, WriteOptions, Writer};

use crate::case::{Case, Format, golden, invalid, patched, pattern};
use crate::json::hex;

pub const FORMAT: Format = Format { suffix: ".skap", cases, describe };

const SMALL: [(Kind, &str); 3] = [
    (Kind::Image, "assets/icon.png"),
    (Kind::Sound, "assets/step.wav"),
    (Kind::Shader, "assets/flat.frag"),
];

// Where the records of a pack of `SMALL` start.
const IMAGE: usize = size_of::<Header>();
const SOUND: usize = IMAGE + RECORD_SIZE;
const BLOCK: usize = SOUND + RECORD_SIZE;
const SHADER: usize = BLOCK + size_of::<BlockHeader>();

fn describe(file: &[u8]) -> Result<Value, String> {
    let kind = |error: skap::Error| error.kind().to_string();
    let pack = Pack::parse(file).map_err(kind)?;
    let index = Index::new(&pack).map_err(kind)?;
    let assets = index.entries().map(|entry| {
        let mut asset = match entry.info {
            Info::Image(image) => json!({
                "width": image.width,
                "height": image.height,
                "mip_count": image.mip_count,
                "format": image.format.0,
            }),
            Info::Sound(sound) => json!({
                "frame_count": sound.frame_count,
                "sample_rate": sound.sample_rate,
                "channels": sound.channels,
                "bits_per_sample": sound.format.bits(),
            }),
            _ => json!({}),
        };
        asset["kind"] = entry.kind().as_str().into();
        asset["name"] = entry.name.into();
        asset["data"] = hex(pack.blob(&entry).map_err(kind)?).into();
        Ok(asset)
    });
    let assets: Value = assets.collect::<Result<_, String>>()?;
    Ok(json!({ "build_version": index.build_version().get(), "assets": assets }))
}

/// Every image is 2x3 pixels, and the sounds take the sample formats in turn.
fn write(assets: &[(Kind, &str)]) -> Result<Vec<u8>> {
    let options = WriteOptions::new("202405201829".parse()?);
    let mut writer = Writer::new(Cursor::new(Vec::new()), assets.iter().copied(), &options)?;
    for (number, &(kind, name)) in assets.iter().enumerate() {
        let bytes = pattern(number, 24);
        let formats = [(SampleFormat::U8, 1), (SampleFormat::I16, 2), (SampleFormat::F32, 3)];
        let (format, channels) = formats[number % 3];
        match kind {
            Kind::Image => writer.write_image(name, 2, 3, &bytes),
            Kind::Sound => writer.write_sound(name, 11_025 * channels, channels, format, &bytes),
            _ => writer.write_bytes(name, &bytes[..21]),
        }?;
    }
    Ok(writer.finish()?.into_inner())
}

pub fn small() -> Result<Vec<u8>> {
    write(&SMALL)
}

fn cases() -> Result<Vec<Case>> {
    let (small, plain) = (small()?, write(&SMALL[..2])?);
    let every_kind = write(&[
        (Kind::Image, "assets/château.png"),
        (Kind::Sound, "assets/i16.wav"),
        (Kind::Sound, "assets/f32.wav"),
        (Kind::Sound, "assets/u8.wav"),
        (Kind::Music, "assets/music/theme.mp3"),
        (Kind::Music, "assets/music/credits.ogg"),
        (Kind::Model, "assets/ship.assets"),
        (Kind::Shader, "assets/flat.frag"),
    ])?;
    // In a table of two, these names have the same slot.
    let padded = write(&[(Kind::Image, "a"), (Kind::Image, "c")])?;
    let mut cases = invalid_cases(&small, &plain, &padded);
    cases.extend([
        golden("empty", write(&[])?),
        golden("every-kind", every_kind),
        golden("every-pixel-format", every_pixel_format(&plain)),
        golden("pixels-that-spell-a-block", patched(&plain, BLOCK, skap::raw::BLOCK_MAGIC)),
        golden("padded", padded),
        golden("without-a-block", plain),
        golden("small", small),
    ]);
    Ok(cases)
}

/// Images of one pixel in formats 1 to 25, which share one blob. The last format is unknown.
fn every_pixel_format(plain: &[u8]) -> Vec<u8> {
    const COUNT: u8 = 25;
    let mut file = patched(&plain[..IMAGE], offset_of!(Header, image_count), [COUNT]);
    file = patched(&file, offset_of!(Header, audio_count), [0]);
    for format in 1..=COUNT {
        let mut record: ImageRecord = zerocopy::FromZeros::new_zeroed();
        record.name[0] = b'a' + format - 1;
        (record.width, record.height, record.mip_count) = (1.into(), 1.into(), 1.into());
        record.format = format;
        record.offset.set((IMAGE + usize::from(COUNT) * RECORD_SIZE) as u64);
        record.size_in_words.set(if format == skap::PixelFormat::RGBA8.0 { 1 } else { 4 });
        file.extend(zerocopy::IntoBytes::as_bytes(&record));
    }
    [file, pattern(0, 16)].concat()
}

fn invalid_cases(small: &[u8], plain: &[u8], padded: &[u8]) -> Vec<Case> {
    let set = |offset, value: u32| patched(small, offset, value.to_le_bytes());
    let set_wide = |offset, value: u64| patched(small, offset, value.to_le_bytes());
    let carbon = set_wide(offset_of!(Header, build_version), 20_240_520_182_900);
    vec![
        invalid("wrong-magic", "BadMagic", patched(small, 3, b"Z")),
        invalid("version-2", "UnsupportedVersion", set(offset_of!(Header, version), 2)),
        invalid(
            "block-version-2",
            "UnsupportedVersion",
            set(BLOCK + offset_of!(BlockHeader, version), 2),
        ),
        invalid("no-bytes", "Truncated", Vec::new()),
        invalid("cut-in-records", "Truncated", small[..BLOCK - 1].to_vec()),
        invalid("huge-count", "Truncated", set_wide(offset_of!(Header, image_count), u64::MAX)),
        invalid(
            "only-a-header",
            "Truncated",
            patched(&small[..IMAGE], offset_of!(Header, image_count), [0; 16]),
        ),
        invalid("shorter-than-recorded", "Truncated", small[..small.len() - 1].to_vec()),
        invalid("empty-name", "BadName", patched(small, IMAGE, [0])),
        invalid("unterminated-name", "BadName", patched(small, SOUND, [b'x'; 512])),
        invalid("name-not-utf8", "BadName", patched(small, SHADER, [0xff])),
        invalid("too-few-pixels", "BadImage", set(IMAGE + offset_of!(ImageRecord, width), 3)),
        invalid("too-many-pixels", "BadImage", set(IMAGE + offset_of!(ImageRecord, width), 1)),
        invalid(
            "24-bit-sound",
            "BadSound",
            set(SOUND + offset_of!(AudioRecord, bits_per_sample), 24),
        ),
        invalid(
            "wrong-frame-count",
            "BadSound",
            set(SOUND + offset_of!(AudioRecord, frame_count), 1),
        ),
        invalid("unknown-kind", "UnknownKind", set(SHADER + offset_of!(BlockRecord, kind), 4)),
        invalid("cut-in-blobs", "OutOfBounds", plain[..plain.len() - 1].to_vec()),
        invalid(
            "offset-wraps",
            "OutOfBounds",
            set_wide(SHADER + offset_of!(BlockRecord, offset), u64::MAX),
        ),
        invalid(
            "blob-in-index",
            "OutOfBounds",
            set_wide(SHADER + offset_of!(BlockRecord, offset), 40),
        ),
        invalid("two-images-one-name", "DuplicateName", patched(padded, IMAGE, b"c")),
        invalid("carbon", "CarbonDialect", patched(&carbon, IMAGE, [0])),
    ]
}

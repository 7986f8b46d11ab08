//! The contract of the framed pack.

use std::io::Cursor;

use anyhow::Result;
use lysa_rpack::framed::{Contents, Directory, HEADER_LEN, Header, Piece, Reader, Writer};
use serde_json::{Value, json};

use super::filters::{self, Filtered};
use super::zstandard::{narrow_script_frame, raw_frame, script};
use crate::case::{Case, Format, golden, invalid, patched, pattern, variant_name};
use crate::json::hex;

pub const FORMAT: Format = Format { suffix: ".rpack-framed", cases, describe };

/// Stored bytes, and the length of their content.
type Frame = (Vec<u8>, usize);

/// Where the listing's bytes start, as it is one raw block.
const LISTING: usize = HEADER_LEN + 12;

fn describe(pack: &[u8]) -> Result<Value, String> {
    let directory = Directory::parse(pack).map_err(variant_name)?;
    directory.check_len(pack.len() as u64).map_err(variant_name)?;
    let entries = directory.files().map(|file| {
        let data = Reader::new().read(pack, file).map_err(variant_name)?;
        Ok(json!({ "path": file.path(), "data": hex(&data) }))
    });
    Ok(json!({ "entries": entries.collect::<Result<Value, String>>()? }))
}

fn write(frames: &[Frame], files: Vec<(String, Vec<Piece>)>) -> Result<Vec<u8>> {
    let frame_lens = frames.iter().map(|&(_, len)| len as u32).collect();
    let mut pack = Cursor::new(Vec::new());
    let mut writer = Writer::new(&mut pack, &Contents { frame_lens, files }, raw_frame)?;
    frames.iter().try_for_each(|(stored, _)| writer.write_frame(stored))?;
    writer.finish()?;
    Ok(pack.into_inner())
}

/// A file for each frame, named by its code.
fn of_frames(frames: &[Frame]) -> Result<Vec<u8>> {
    let files = frames.iter().zip(0..).map(|((stored, len), frame)| {
        (format!("code-{:02}", stored[0]), vec![Piece { frame, start: 0, len: *len as u32 }])
    });
    write(frames, files.collect())
}

fn unfiltered(zstandard: &[u8], len: usize) -> Frame {
    ([&[1], zstandard].concat(), len)
}

/// With whole, partial, shared and backward pieces, an empty file and the longest path.
fn pieces() -> Result<Vec<u8>> {
    let frames = [
        ([vec![0], pattern(0, 40)].concat(), 40),
        unfiltered(&narrow_script_frame(), script().len()),
    ];
    let files = [
        ("a", &[(0, 0, 40), (1, 0, 300)][..]),
        ("empty", &[]),
        (&"long/".repeat(52)[..lysa_rpack::MAX_PATH_LEN], &[(1, 200, 100), (0, 3, 5)]),
        ("res/café one.json", &[(0, 3, 5), (0, 3, 5)]),
    ];
    let piece = |&(frame, start, len)| Piece { frame, start, len };
    write(
        &frames,
        files.map(|(path, pieces)| (path.into(), pieces.iter().map(piece).collect())).into(),
    )
}

/// `pack` with other bytes in its directory, and the directory's hash put right.
fn forged(pack: &[u8], offset: usize, bytes: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    let end = Header::parse(pack)?.directory_end() as usize - size_of::<u64>();
    let pack = patched(pack, offset, bytes);
    Ok(patched(&pack, end, lysa_frames::hash(&pack[..end]).to_le_bytes()))
}

fn spoiled(spoil: fn(&mut Filtered)) -> Result<Vec<u8>> {
    let mut filtered = Filtered::new(3);
    spoil(&mut filtered);
    of_frames(&[(filtered.stored(), filtered.len)])
}

fn cases() -> Result<Vec<Case>> {
    let filtered = (2..=20).map(Filtered::new).map(|filtered| (filtered.stored(), filtered.len));
    let pack = pieces()?;
    // Its listing: the frame's length in 3 bytes, 1 file, the path, 1 piece, and 3 zeros.
    let long = of_frames(&[unfiltered(&raw_frame(&[]), lysa_frames::MAX_LEN)])?;
    let last = pack.len() - 1;
    Ok(vec![
        golden("empty", of_frames(&[])?),
        golden("pieces", pack.clone()),
        golden("bytes-appended", [&pack[..], b"signature"].concat()),
        golden("every-filter", of_frames(&filtered.collect::<Vec<_>>())?),
        golden("filter-without-tags", of_frames(&[filters::without_tags()])?),
        invalid("wrong-magic", "NotFramed", patched(&pack, 5, b"Z")),
        invalid("version-3", "UnsupportedVersion", patched(&pack, 6, [3])),
        invalid("cut-in-header", "CutOff", pack[..HEADER_LEN - 1].to_vec()),
        invalid("cut-in-directory", "CutOff", pack[..LISTING].to_vec()),
        invalid("cut-in-frame", "CutOff", pack[..last].to_vec()),
        invalid("huge-frame-count", "PastLimit", patched(&pack, 18, [0xff; 4])),
        invalid("huge-listing", "PastLimit", patched(&pack, 26, [0xff; 4])),
        invalid("frame-too-long", "PastLimit", forged(&long, LISTING, [0x81])?),
        invalid("damaged-listing", "DamagedDirectory", patched(&pack, LISTING, [41])),
        invalid("wrong-pack-length", "BadDirectory", forged(&pack, 12, [1])?),
        invalid("paths-out-of-order", "BadDirectory", forged(&pack, LISTING + 4, b"z")?),
        invalid("missing-frame", "BadDirectory", forged(&long, LISTING + 13, [2])?),
        invalid("damaged-frame", "DamagedFrame", patched(&pack, last, [!pack[last]])),
        invalid("unknown-filter", "BadFrame", of_frames(&[(vec![21, 0], 1)])?),
        invalid("frame-shorter-than-listed", "BadFrame", long),
        invalid(
            "frame-longer-than-listed",
            "BadFrame",
            of_frames(&[unfiltered(&narrow_script_frame(), 99)])?,
        ),
        invalid("unknown-tag", "BadFrame", spoiled(|filtered| filtered.tags[20] = 12)?),
        invalid("unused-element", "BadFrame", spoiled(|filtered| filtered.tags[1] = 9)?),
        invalid("distance-too-far", "BadFrame", spoiled(|filtered| filtered.distances[0] = 99)?),
        invalid("predictor-too-far", "BadFrame", spoiled(|filtered| filtered.predictors[0] = 1)?),
        invalid("bytes-after-columns", "BadFrame", spoiled(|filtered| filtered.columns.push(0))?),
    ])
}

//! The files with a tail, and those of version 2.

use std::mem::offset_of;

use anyhow::{Context, Result};
use lysa_assets_format::model::Container;
use lysa_assets_format::raw::{self, Stream, Trailer};

use super::models;
use crate::case::{Case, golden, invalid, patched};

/// A file, and where the parts of its whole model lie.
struct Whole {
    file: Vec<u8>,
    chunks: Vec<([u8; 4], usize)>,
    trailer: usize,
}

impl Whole {
    fn new(file: Vec<u8>) -> Result<Self> {
        let container = Container::parse(&file)?;
        let chunks = container.chunks().map(|chunk| (chunk.tag, chunk.offset)).collect();
        let trailer = container.tail().context("it has no tail")?.end - size_of::<Trailer>();
        Ok(Self { file, chunks, trailer })
    }

    /// Where a chunk's content starts.
    fn chunk(&self, tag: &[u8; 4]) -> usize {
        self.chunks.iter().find(|chunk| &chunk.0 == tag).expect("the file has that chunk").1
    }

    /// Where the stream whose record is at `record` lies.
    fn stream(&self, record: usize) -> usize {
        u64::from_le_bytes(*self.file[record..].first_chunk().expect("a record lies there"))
            as usize
    }

    /// Changes some bytes, with a checksum to match.
    fn with(&self, offset: usize, bytes: impl AsRef<[u8]>) -> Vec<u8> {
        let file = patched(&self.file, offset, bytes);
        let checksum =
            crc32fast::hash(&file[self.chunks[0].1 - size_of::<raw::Chunk>()..self.trailer]);
        patched(&file, self.trailer + offset_of!(Trailer, checksum), checksum.to_le_bytes())
    }
}

pub fn cases() -> Result<Vec<Case>> {
    let (tail, alone) = (Whole::new(models::with_tail()?)?, Whole::new(models::version_2()?)?);
    let header = |tag| alone.chunk(tag) - size_of::<raw::Chunk>();
    let (scene, textures) = (alone.chunk(b"SCEN"), alone.chunk(b"TEXS"));
    // These step over the counts and texts of `models::every_field`.
    let indices = alone.chunk(b"MESH") + 4 + 8 + 5 + 12 + 14 + 4 + 1;
    let first_joint = alone.chunk(b"SKIN") + 4 + 11 + 4;
    let times = alone.chunk(b"CLIP") + 4 + 9 + 10 + 4 + 6;
    let last_child = header(b"SKIN") - 4;
    let count = offset_of!(Stream, count);
    let rich_joints = indices + 5 * 24 + 12 + 5 + 5 * 24 + 4 + 2 * 24 + 4;
    Ok(vec![
        golden("tail", tail.file.clone()),
        golden("tail-short", models::with_short_tail()?),
        golden("whole", alone.file.clone()),
        golden("whole-empty", models::empty_version_2()?),
        golden("whole-unknown-chunk", alone.with(header(b"SCEN"), b"NEWS")),
        invalid("tail-without-trailer", "BadTail", patched(&tail.file, tail.trailer + 31, [0])),
        invalid("tail-longer-than-tangents", "BadTail", patched(&tail.file, tail.trailer + 2, [1])),
        invalid("tail-checksum", "BadTail", patched(&tail.file, tail.chunk(b"SCEN") + 4, b"H")),
        invalid("whole-cut", "Truncated", alone.file[..alone.trailer].to_vec()),
        invalid("whole-byte-appended", "TrailingData", [&alone.file[..], &[0]].concat()),
        invalid("whole-chunk-too-long", "BadTail", alone.with(header(b"CLIP") + 6, [1])),
        invalid("whole-chunk-left-over", "BadTail", alone.with(alone.chunk(b"CLIP"), [0])),
        invalid("whole-table-too-long", "Truncated", alone.with(textures, [9])),
        invalid("whole-text-not-utf8", "BadName", alone.with(scene + 4, [0xff])),
        invalid("whole-unknown-flag", "BadCode", alone.with(textures + 4, [2])),
        invalid("whole-unknown-curve", "BadCode", alone.with(times - 2, [3])),
        invalid("whole-no-such-image", "BadReference", alone.with(textures + 5, [2])),
        invalid("whole-no-such-joint-node", "BadReference", alone.with(first_joint, [3])),
        invalid("whole-stream-outside", "BadRange", alone.with(indices + 4, [1])),
        invalid("whole-attribute-too-short", "BadRange", alone.with(rich_joints + count, [2])),
        invalid(
            "whole-unknown-encoding",
            "UnsupportedVersion",
            alone.with(indices + offset_of!(Stream, encoding), [1]),
        ),
        invalid("whole-keys-without-times", "BadTrack", alone.with(times + count, [1])),
        invalid(
            "whole-times-out-of-order",
            "BadTrack",
            alone.with(alone.stream(times), 9_f32.to_le_bytes()),
        ),
        invalid("whole-index-past-vertices", "BadIndex", alone.with(alone.stream(indices), [3])),
        invalid("whole-joint-past-skin", "BadIndex", alone.with(alone.stream(rich_joints), [2])),
        invalid("whole-node-cycle", "BadHierarchy", alone.with(last_child, [0])),
    ])
}

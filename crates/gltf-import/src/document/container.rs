//! Finds the JSON and the binary chunk. `gltf::Glb` is of no use here, as it needs the whole file
//! in memory and refuses chunks that it does not know.

use bytes::Bytes;

use super::text;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::notes::Notes;

pub(crate) const LFS_POINTER: &str =
    "it is a Git LFS pointer, not the file itself; run `git lfs pull`";

const HEADER_LEN: u64 = 12;
const CHUNK_HEADER_LEN: u64 = 8;

pub(super) struct Parts {
    pub json: Bytes,
    pub bin: Option<Blob>,
}

pub(crate) fn is_lfs_pointer(head: &[u8]) -> bool {
    head.starts_with(b"version https://git-lfs")
}

pub(super) fn split(file: &Blob, notes: &Notes) -> Result<Parts> {
    let head = file.head(64)?;
    if head.is_empty() {
        Err(fault("the file is empty"))
    } else if is_lfs_pointer(&head) {
        Err(fault(LFS_POINTER))
    } else if b"glTF".starts_with(&head[..head.len().min(4)]) {
        split_glb(file, &head, notes)
    } else if text::may_be_json(&head) {
        Ok(Parts { json: file.read()?, bin: None })
    } else {
        Err(fault("it is not glTF: it begins with neither a GLB header nor a JSON object"))
    }
}

fn split_glb(file: &Blob, head: &[u8], notes: &Notes) -> Result<Parts> {
    let [_, version, length, ..] = head.as_chunks::<4>().0 else {
        return Err(fault("the file is cut off inside its GLB header"));
    };
    let (version, length) = (u32::from_le_bytes(*version), u64::from(u32::from_le_bytes(*length)));
    if version != 2 {
        return Err(fault(format!("GLB version {version} is not supported, only 2")));
    }
    let cut_off = |needed: u64| {
        let whole = needed.max(length);
        fault(format!("the file is cut off: it has {} of its {whole} bytes", file.len()))
    };
    // Writers miscount the total, so the chunks' own lengths decide, as in Babylon and Godot.
    let first = Chunk::at(file, HEADER_LEN)?;
    let first = first.ok_or_else(|| cut_off(HEADER_LEN + CHUNK_HEADER_LEN))?;
    if &first.kind != b"JSON" {
        return Err(fault("the GLB's first chunk is not JSON"));
    }
    let json = first.data(file).ok_or_else(|| cut_off(first.end))?;
    let bin = find_bin(file, first.end)?;
    let end = bin.as_ref().map_or(first.end, |bin| bin.end);
    // Without a binary chunk, nothing shows that one was not cut away.
    if length > file.len().next_multiple_of(4) && bin.is_none() {
        return Err(cut_off(end));
    }
    if length > file.len() || length < end {
        notes.mend("the GLB header", format_args!("its length, {length}, is wrong; ignored"));
    }
    let bin = bin.map(|bin| bin.data(file).ok_or_else(|| cut_off(bin.end))).transpose()?;
    Ok(Parts { json: json.read()?, bin })
}

/// The binary chunk must be second, so only a few strays before it are stepped over.
fn find_bin(file: &Blob, mut next: u64) -> Result<Option<Chunk>> {
    for _ in 0..8 {
        // Some writers pad a chunk and leave the padding out of its length.
        let places = [Chunk::at(file, next)?, Chunk::at(file, next.next_multiple_of(4))?];
        let Some(end) = places[0].as_ref().map(|chunk| chunk.end) else { break };
        if let Some(bin) = places.into_iter().flatten().find(|chunk| &chunk.kind == b"BIN\0") {
            return Ok(Some(bin));
        }
        next = end;
    }
    Ok(None)
}

/// A chunk as its header states it.
struct Chunk {
    kind: [u8; 4],
    start: u64,
    end: u64,
}

impl Chunk {
    fn at(file: &Blob, at: u64) -> Result<Option<Self>> {
        let Some(header) = file.slice(at, CHUNK_HEADER_LEN) else { return Ok(None) };
        let &[length, kind] = header.read()?.as_chunks::<4>().0 else { return Ok(None) };
        let start = at + CHUNK_HEADER_LEN;
        Ok(Some(Self { kind, start, end: start + u64::from(u32::from_le_bytes(length)) }))
    }

    /// `None` if the file lacks more of it than padding, which some writers count and do not write.
    fn data(&self, file: &Blob) -> Option<Blob> {
        let is_whole = self.end <= file.len().next_multiple_of(4);
        file.slice(self.start, self.end.min(file.len()) - self.start).filter(|_| is_whole)
    }
}

fn fault(cause: impl Into<String>) -> Error {
    Error::Container(cause.into())
}

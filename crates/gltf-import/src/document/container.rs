//! Finds the JSON and the binary chunk. `gltf::Glb` is of no use here, as it needs the whole file
//! in memory and refuses chunks that it does not know.

use bytes::Bytes;

use crate::error::Result;
use crate::{Blob, Error};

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

pub(super) fn split(file: &Blob) -> Result<Parts> {
    let head = file.head(64)?;
    if head.is_empty() {
        Err(fault("the file is empty"))
    } else if is_lfs_pointer(&head) {
        Err(fault(LFS_POINTER))
    } else if b"glTF".starts_with(&head[..head.len().min(4)]) {
        split_glb(file, &head)
    } else if super::text::may_be_json(&head) {
        Ok(Parts { json: file.read()?, bin: None })
    } else {
        Err(fault("it is not glTF: it begins with neither a GLB header nor a JSON object"))
    }
}

fn split_glb(file: &Blob, head: &[u8]) -> Result<Parts> {
    let [_, version, length, ..] = head.as_chunks::<4>().0 else {
        return Err(fault("the file is cut off inside its GLB header"));
    };
    let (version, length) = (u32::from_le_bytes(*version), u64::from(u32::from_le_bytes(*length)));
    if version != 2 {
        return Err(fault(format!("GLB version {version} is not supported, only 2")));
    }
    let glb = file.slice(0, length).ok_or_else(|| {
        fault(format!("the file is cut off: it has {} of its {length} bytes", file.len()))
    })?;
    let (kind, json) = chunk(&glb, HEADER_LEN)?;
    if &kind != b"JSON" {
        return Err(fault("the GLB's first chunk is not JSON"));
    }
    let mut next = HEADER_LEN + CHUNK_HEADER_LEN + json.len();
    let mut bin = None;
    // The binary chunk must be second, so only a few strays before it are stepped over.
    for _ in 0..8 {
        if bin.is_none() && next + CHUNK_HEADER_LEN <= length {
            let (kind, data) = chunk(&glb, next)?;
            next += CHUNK_HEADER_LEN + data.len();
            bin = (&kind == b"BIN\0").then_some(data);
        }
    }
    Ok(Parts { json: json.read()?, bin })
}

fn chunk(glb: &Blob, at: u64) -> Result<([u8; 4], Blob)> {
    let overrun =
        || fault(format!("the GLB chunk at byte {at} runs past the GLB's length, {}", glb.len()));
    let header = glb.slice(at, CHUNK_HEADER_LEN).ok_or_else(overrun)?.read()?;
    let &[length, kind] = header.as_chunks::<4>().0 else { return Err(overrun()) };
    let data = glb.slice(at + CHUNK_HEADER_LEN, u32::from_le_bytes(length).into());
    Ok((kind, data.ok_or_else(overrun)?))
}

fn fault(cause: impl Into<String>) -> Error {
    Error::Container(cause.into())
}

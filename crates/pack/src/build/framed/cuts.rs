//! Cutting a file into runs that fit in a frame. The result depends on its content alone.

use lysa_frames::{Content, MAX_LEN, cut_point};

use super::regions::{self, Role};
use crate::build::cache::Cache;
use crate::build::input::Planned;
use crate::error::Result;

/// A small repaint changes a frame of every level. Shorter frames compress worse, but these levels
/// are only a quarter of an image.
const MIPS_LEN: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub len: u32,
    pub content: Content,
    pub role: Role,
    /// The BLAKE3 hash of its bytes.
    pub hash: [u8; 32],
}

impl Cut {
    const STORED_LEN: usize = 38;

    pub fn store(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.len.to_le_bytes());
        bytes.extend([self.content as u8, self.role.0]);
        bytes.extend(self.hash);
    }

    fn load(&[a, b, c, d, content, role, hash @ ..]: &[u8; Self::STORED_LEN]) -> Self {
        let content = Content::ALL.get(usize::from(content)).copied().unwrap_or(Content::Bytes);
        Self { len: u32::from_le_bytes([a, b, c, d]), content, role: Role(role), hash }
    }
}

/// The cuts that, end to end, are the file.
pub(super) fn of(file: &Planned<'_>, cache: &Cache) -> Result<Vec<Cut>> {
    let stored = match &file.hash {
        Some(hash) => cache.get_or_make("lysa-pack cuts", hash, file.len(), || cut(file))?,
        None => cut(file)?,
    };
    Ok(stored.as_chunks().0.iter().map(Cut::load).collect())
}

fn cut(file: &Planned<'_>) -> Result<Vec<u8>> {
    let (mut stored, mut whole) = (Vec::new(), blake3::Hasher::new());
    let mut buffer = vec![0; file.len().min(MAX_LEN as u64 + 1) as usize];
    for region in regions::find(file)? {
        let (mut offset, content, role) = (region.range.start, region.content, region.role);
        while offset < region.range.end {
            let ahead = &mut buffer[..(region.range.end - offset).min(MAX_LEN as u64 + 1) as usize];
            file.read_at(offset, ahead)?;
            let len = match role {
                // An edit changes these in place.
                Role::IMAGE => ahead.len().min(MAX_LEN - MAX_LEN % content.element_len()),
                Role::MIPS => ahead.len().min(MIPS_LEN - MIPS_LEN % content.element_len()),
                _ => cut_point(ahead, content),
            };
            let hash = blake3::hash(&ahead[..len]).into();
            Cut { len: len as u32, content, role, hash }.store(&mut stored);
            if file.hash.is_some() {
                whole.update(&ahead[..len]);
            }
            offset += len as u64;
        }
    }
    file.hash.map_or(Ok(()), |expected| file.check_hash(&expected, whole.finalize()))?;
    Ok(stored)
}

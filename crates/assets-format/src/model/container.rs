//! From a file's bytes to its whole model.

use core::ops::Range;

use super::check;
use super::tables::{IMAGES_TAG, Model, for_each_table};
use super::wire::Decode;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::read::header::read_header;
use crate::read::tail::{Tail, take_chunk};
use crate::{AssetsPack, ErrorKind, ParseError, raw};

impl<'a> Model<'a> {
    /// Checks every record, reference and range of a file of any version, without allocating and at
    /// any alignment.
    ///
    /// Bulk data is not read, so the time does not grow with geometry or textures. The values of
    /// indices and joints, key times and the shape of the node tree are left to `graph`.
    pub fn parse(data: &'a [u8]) -> Result<Self> {
        Container::parse(data).map(|container| container.model)
    }
}

impl<'a> AssetsPack<'a> {
    /// Checks the file's tail, if it has one, and gives the whole model.
    pub fn model(&self) -> Result<Model<'a>> {
        Container::of_lysa(*self).map(|container| container.model)
    }
}

/// A checked file of any version: its whole model, and how that is stored.
#[derive(Clone)]
pub struct Container<'a> {
    pub(super) file: Cursor<'a>,
    lysa: Option<AssetsPack<'a>>,
    tail: Option<Tail<'a>>,
    model: Model<'a>,
}

/// One table of the whole model, as it is stored.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chunk<'a> {
    /// Which table it is. This crate skips a tag that it does not know.
    pub tag: [u8; 4],
    /// Where `data` lies in the file.
    pub offset: usize,
    /// What follows the chunk's header.
    pub data: &'a [u8],
}

impl<'a> Container<'a> {
    /// Makes the same checks as [`Model::parse`].
    pub fn parse(data: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(data);
        let header = read_header(&mut cursor)?;
        if header.version == raw::VERSION {
            return Self::of_lysa(AssetsPack::parse(data)?);
        }
        let expected = header.headers_size.get();
        if data.len() as u64 != expected {
            let (kind, offset, cause) = if (data.len() as u64) < expected {
                (ErrorKind::Truncated, data.len(), "the file is shorter than its header says")
            } else {
                let cause = "the file is longer than its header says";
                (ErrorKind::TrailingData, expected as usize, cause)
            };
            return Err(ParseError::new(kind, offset, cause).found(expected));
        }
        let tail = Some(Tail::find(cursor, cursor.rest().len())?);
        Self { file: cursor.at(0), lysa: None, tail, model: Model::default() }.read_tail()
    }

    fn of_lysa(pack: AssetsPack<'a>) -> Result<Self> {
        let (file, model) = (pack.sections.keys.at(0), pack.lysa_model());
        Self { file, lysa: Some(pack), tail: pack.tail()?, model }.read_tail()
    }

    /// Each chunk replaces one table of Lysa's view.
    fn read_tail(mut self) -> Result<Self> {
        let Some(tail) = &self.tail else { return Ok(self) };
        let mut chunks = tail.chunks;
        while !chunks.rest().is_empty() {
            let (tag, content) = take_chunk(&mut chunks)?;
            macro_rules! read {
                ($tag:expr, $field:ident) => {
                    if tag == $tag {
                        self.model.$field = decode_all(content)?;
                    }
                };
            }
            read!(IMAGES_TAG, images);
            for_each_table!(read);
        }
        let key_bytes = check::tables(&self.model, self.model.images.len())?;
        check::sharing(&self.model, key_bytes, self.file.rest().len())
            .map_err(|cause| tail.chunks.error(ErrorKind::LimitExceeded, cause))?;
        // Last, because the other checks say more exactly where the damage is.
        tail.check_sum()?;
        Ok(self)
    }

    /// 1 or 2.
    pub fn version(&self) -> u32 {
        if self.lysa.is_some() { raw::VERSION } else { raw::VERSION_2 }
    }

    /// The whole model.
    pub fn model(&self) -> &Model<'a> {
        &self.model
    }

    /// What Lysa sees, which in version 2 is nothing.
    pub fn lysa_view(&self) -> Option<AssetsPack<'a>> {
        self.lysa
    }

    /// Where the whole model's own data, chunks and trailer lie. In version 2 that is all but the
    /// header; a version 1 file need not have any.
    pub fn tail(&self) -> Option<Range<usize>> {
        self.tail.as_ref().map(|tail| tail.range.clone())
    }

    /// The chunks in file order, known or not.
    pub fn chunks(&self) -> impl Iterator<Item = Chunk<'a>> + use<'a> {
        let mut chunks = self.tail.as_ref().map(|tail| tail.chunks);
        core::iter::from_fn(move || {
            let (tag, content) = take_chunk(chunks.as_mut()?).ok()?;
            Some(Chunk { tag, offset: content.offset(), data: content.rest() })
        })
    }
}

impl core::fmt::Debug for Container<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Container");
        fields.field("version", &self.version()).field("tail", &self.tail()).finish_non_exhaustive()
    }
}

fn decode_all<'a, T: Decode<'a>>(mut content: Cursor<'a>) -> Result<T> {
    let table = T::decode(&mut content)?;
    match content.rest() {
        [] => Ok(table),
        _ => Err(content.error(ErrorKind::BadTail, "a chunk is longer than its table")),
    }
}

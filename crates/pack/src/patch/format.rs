//! A patch file: a header, a stream of instructions in compressed blocks, and a hash of it all.

use std::ops::Range;

use lysa_frames::{Content, Decoder, MAX_LEN};
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::base::Space;
use super::identity::{Hashed, Identity};
use super::source::Source;
use crate::error::{Error, Result};

pub(super) const MAGIC: [u8; 6] = crate::select::marks::PATCH;
const VERSION: u32 = 1;
const HASH_LEN: u64 = 32;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Header {
    magic: [u8; 6],
    version: U32,
    /// The `lysa_frames::ENCODER_VERSION` that makes the new pack's frames again.
    pub encoder: U32,
    pub old: Identity,
    pub new: Identity,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct BlockHeader {
    len: U32,
    stored_len: U32,
}

pub(super) enum Instruction {
    /// Bytes of the old pack.
    Copy(Space, Range<u64>),
    /// So many bytes that follow in the stream.
    Insert(u32),
    /// The next instructions give so many bytes, which are then encoded as one frame.
    Encode(Content, u32),
}

impl Instruction {
    pub fn put(&self, stream: &mut Vec<u8>) {
        match self {
            Self::Copy(space, range) => {
                stream.push(if *space == Space::Stored { 0 } else { 1 });
                stream.extend([range.start, range.end - range.start].map(U64::new).as_bytes());
            }
            Self::Insert(len) => stream.extend([2].iter().chain(&len.to_le_bytes())),
            Self::Encode(content, len) => {
                stream.extend([3, *content as u8].iter().chain(&len.to_le_bytes()));
            }
        }
    }
}

pub(super) struct Writer<'a> {
    output: Hashed<'a>,
    /// What has not yet filled a block.
    stream: Vec<u8>,
    /// A copy that the next may continue.
    copy: Range<u64>,
}

impl<'a> Writer<'a> {
    pub fn new(mut output: Hashed<'a>, old: Identity, new: Identity) -> Result<Self> {
        let encoder = lysa_frames::ENCODER_VERSION.into();
        output.write(
            Header { magic: MAGIC, version: VERSION.into(), encoder, old, new }.as_bytes(),
        )?;
        Ok(Self { output, stream: Vec::new(), copy: 0..0 })
    }

    /// Adds a copy of stored bytes.
    pub fn copy(&mut self, range: Range<u64>) -> Result<()> {
        if self.copy.end != range.start {
            self.append(&[])?;
            self.copy.start = range.start;
        }
        self.copy.end = range.end;
        Ok(())
    }

    pub fn insert(&mut self, bytes: &[u8]) -> Result<()> {
        let mut instruction = Vec::new();
        Instruction::Insert(bytes.len() as u32).put(&mut instruction);
        self.append(&instruction).and_then(|()| self.append(bytes))
    }

    /// Adds bytes to the stream of instructions.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let copy = std::mem::take(&mut self.copy);
        if !copy.is_empty() {
            Instruction::Copy(Space::Stored, copy).put(&mut self.stream);
        }
        self.stream.extend(bytes);
        while self.stream.len() >= MAX_LEN {
            self.write_block(MAX_LEN)?;
        }
        Ok(())
    }

    /// Gives the patch's length.
    pub fn finish(mut self) -> Result<u64> {
        self.append(&[])?;
        if !self.stream.is_empty() {
            self.write_block(self.stream.len())?;
        }
        self.output.write(&self.output.identity().hash)?;
        Ok(self.output.len())
    }

    fn write_block(&mut self, len: usize) -> Result<()> {
        let stored = lysa_frames::encode(self.stream.drain(..len).as_slice(), Content::Bytes);
        let header =
            BlockHeader { len: (len as u32).into(), stored_len: (stored.len() as u32).into() };
        self.output.write(header.as_bytes()).and_then(|()| self.output.write(&stored))
    }
}

pub(super) struct Reader<'a> {
    pub source: Source<'a>,
    pub header: Header,
    /// The blocks that have not been decoded.
    blocks: Range<u64>,
    decoder: Decoder,
    block: Vec<u8>,
    taken: usize,
}

impl<'a> Reader<'a> {
    /// Reads the whole patch once, so that damage is found before anything is written.
    pub fn new(mut source: Source<'a>) -> Result<Self> {
        const DAMAGED: &str = "the patch is damaged or cut off; download or make it again";
        let blocks = size_of::<Header>() as u64..source.len.saturating_sub(HASH_LEN);
        let start = source.read(0..source.len.min(blocks.start))?;
        if !start.starts_with(&MAGIC) && !MAGIC.starts_with(&start) {
            return Err(source.invalid("it is not a patch that rpack diff wrote"));
        }
        let header = Header::read_from_bytes(&start).map_err(|_| source.invalid(DAMAGED))?;
        if blocks.start > blocks.end
            || source.hash(blocks.end)?[..] != source.read(blocks.end..source.len)?
        {
            return Err(source.invalid(DAMAGED));
        }
        if header.version != VERSION {
            let version = header.version;
            let cause = format!("the patch is version {version}, and only {VERSION} can be read");
            return Err(source.invalid(cause));
        }
        Ok(Self { source, header, blocks, decoder: Decoder::new(), block: Vec::new(), taken: 0 })
    }

    pub fn is_finished(&self) -> bool {
        self.blocks.is_empty() && self.taken == self.block.len()
    }

    pub fn instruction(&mut self) -> Result<Instruction> {
        Ok(match self.value::<u8>()? {
            code @ (0 | 1) => {
                let [start, len] = self.value::<[U64; 2]>()?.map(U64::get);
                let space = if code == 0 { Space::Stored } else { Space::Content };
                Instruction::Copy(space, start..start.saturating_add(len))
            }
            2 => Instruction::Insert(self.value::<U32>()?.get()),
            3 => {
                let content = Content::ALL.get(usize::from(self.value::<u8>()?));
                let content = content.ok_or_else(|| self.invalid("a kind of frame is unknown"))?;
                Instruction::Encode(*content, self.value::<U32>()?.get())
            }
            _ => return Err(self.invalid("an instruction is unknown")),
        })
    }

    /// The next bytes of the stream: at least one, and at most `most`.
    pub fn take(&mut self, most: usize) -> Result<&[u8]> {
        if self.taken == self.block.len() {
            self.read_block()?;
        }
        let start = self.taken;
        self.taken += most.min(self.block.len() - start);
        Ok(&self.block[start..self.taken])
    }

    pub fn invalid(&self, cause: &str) -> Error {
        self.source.invalid(format_args!("the patch is invalid: {cause}"))
    }

    fn value<T: FromBytes + IntoBytes>(&mut self) -> Result<T> {
        let mut value = T::new_zeroed();
        for byte in value.as_mut_bytes() {
            *byte = self.take(1)?[0];
        }
        Ok(value)
    }

    fn read_block(&mut self) -> Result<()> {
        let header = self.take_stored(size_of::<BlockHeader>())?;
        let sizes = BlockHeader::read_from_bytes(&header)
            .map(|header| (header.len.get() as usize, header.stored_len.get() as usize));
        let (len, stored_len) = sizes.unwrap_or_default();
        if !(1..=MAX_LEN).contains(&len) || stored_len > lysa_frames::max_stored_len(len) {
            return Err(self.invalid("a block is empty or longer than 256 KiB"));
        }
        let stored = self.take_stored(stored_len)?;
        self.block.resize(len, 0);
        self.taken = 0;
        let decoded = self.decoder.decode(&stored, &mut self.block);
        decoded.map_err(|_| self.invalid("a block cannot be decoded"))
    }

    fn take_stored(&mut self, len: usize) -> Result<Vec<u8>> {
        let range = self.blocks.start..self.blocks.start + len as u64;
        if range.end > self.blocks.end {
            return Err(self.invalid("its instructions end too soon"));
        }
        self.blocks.start = range.end;
        self.source.read(range)
    }
}

//! Which frames a pack has. Equal cuts are stored once, and short ones of a kind share a frame,
//! because alone they give Zstandard too little to learn from.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use lysa_frames::Content;
use lysa_rpack::framed::{Contents, Limit, Piece};

use super::cuts::Cut;
use super::regions::Role;
use crate::build::input::Planned;

/// A cut, where it can be read, and where it goes in its frame.
pub(super) struct Part {
    pub cut: Cut,
    pub file: usize,
    pub offset: u64,
    pub start: u32,
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub contents: Contents,
    /// The parts of each frame, in order. All have one content.
    pub frames: Vec<Vec<Part>>,
    /// By hash, and by whether the cut may lie in a shared frame.
    placed: HashMap<([u8; 32], bool), Piece>,
    /// The shared frame of each group that still takes cuts.
    open: HashMap<Group<'a>, u32>,
}

/// Cuts that are likely to resemble each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group<'a> {
    content: Content,
    role: Role,
    extension: Option<&'a OsStr>,
}

impl Group<'_> {
    /// The most that a shared frame holds. Reading one of its files decodes it all, and changing
    /// one has it all downloaded again; but a model is read far less often than a script.
    fn capacity(self) -> u32 {
        if self.role == Role::OTHER { 64 << 10 } else { 128 << 10 }
    }
}

impl<'a> Layout<'a> {
    pub fn new(files: &[Planned<'a>], cuts: Vec<Vec<Cut>>) -> Self {
        let mut layout = Self::default();
        for (number, (file, cuts)) in files.iter().zip(cuts).enumerate() {
            let (mut pieces, mut offset) = (Vec::with_capacity(cuts.len()), 0);
            let mut shares_left =
                if file.is_compressible() { Limit::PartialPieces.max() } else { 0 };
            for cut in cuts {
                let extension = Path::new(file.name).extension();
                let group = Group { content: cut.content, role: cut.role, extension };
                let shares = shares_left > 0 && cut.len <= group.capacity() / 4;
                shares_left -= u64::from(shares);
                let part = Part { cut, file: number, offset, start: 0 };
                pieces.push(layout.place(part, shares.then_some(group)));
                offset += u64::from(cut.len);
            }
            layout.contents.files.push((file.name.into(), pieces));
        }
        layout
    }

    fn place(&mut self, mut part: Part, group: Option<Group<'a>>) -> Piece {
        let (cut, key) = (part.cut, (part.cut.hash, group.is_some()));
        if let Some(&piece) = self.placed.get(&key) {
            return piece;
        }
        let frame =
            group.and_then(|group| self.open_frame(group, &mut part)).unwrap_or_else(|| {
                self.frames.push(Vec::new());
                self.contents.frame_lens.push(0);
                self.frames.len() as u32 - 1
            });
        let piece = Piece { frame, start: part.start, len: cut.len };
        self.frames[frame as usize].push(part);
        self.contents.frame_lens[frame as usize] = piece.start + piece.len;
        if let Some(group) = group.filter(|group| !ends_a_frame(&cut, group.capacity())) {
            self.open.insert(group, frame);
        }
        self.placed.insert(key, piece);
        piece
    }

    /// Takes the group's open frame, and gives `part` its start there if it has the room.
    fn open_frame(&mut self, group: Group<'a>, part: &mut Part) -> Option<u32> {
        let frame = self.open.remove(&group)?;
        let element_len = group.content.element_len() as u32;
        let start = self.contents.frame_lens[frame as usize].next_multiple_of(element_len);
        (start + part.cut.len <= group.capacity()).then(|| {
            part.start = start;
            frame
        })
    }
}

/// True about once in every `capacity` bytes. As it depends on the cut alone, the frames after such
/// a cut stay as they were when a file is added or removed before it.
fn ends_a_frame(cut: &Cut, capacity: u32) -> bool {
    let [a, b, c, d, ..] = cut.hash;
    u32::from_le_bytes([a, b, c, d]) % capacity < cut.len
}

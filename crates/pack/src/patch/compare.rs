//! From two packs to a patch.

use std::collections::HashSet;
use std::ops::Range;

use lysa_frames::{Content, Decoder};
use lysa_rpack::framed::{Directory, Frame, Plan};

use super::base::{Base, Space};
use super::delta::{Matcher, Run};
use super::format::{Instruction, Writer};
use super::identity::{Hashed, Identity};
use super::source::{Source, chunks};
use crate::build::Progress;
use crate::error::Result;

/// Writes the patch, and gives its length.
pub(super) fn run<'a>(
    mut old: Source<'a>,
    mut new: Source<'a>,
    output: Hashed<'a>,
    whole_frames: bool,
    progress: &'a mut dyn FnMut(Progress),
) -> Result<u64> {
    let patch = Writer::new(output, Identity::of(&mut old)?, Identity::of(&mut new)?)?;
    let (directory, new_len) = (new.framed_directory()?, new.len);
    let mut comparison = Comparison { base: Base::new(old)?, new, patch, progress };
    match (comparison.base.directory.take(), directory) {
        (Some(old), Some(new)) => {
            let old_front = 0..old.header().directory_end();
            comparison.as_stored(old_front, 0..new.header().directory_end())?;
            comparison.by_frames(&old, &new, whole_frames)?;
            comparison.as_stored(0..0, new.header().pack_len()..new_len)?;
        }
        _ => comparison.as_stored(0..comparison.base.source.len, 0..new_len)?,
    }
    comparison.patch.finish()
}

struct Comparison<'a> {
    base: Base<'a>,
    new: Source<'a>,
    patch: Writer<'a>,
    progress: &'a mut dyn FnMut(Progress),
}

impl Comparison<'_> {
    fn as_stored(&mut self, old: Range<u64>, new: Range<u64>) -> Result<()> {
        let mut matcher = Matcher::new(&mut self.base, Space::Stored, &[old])?;
        for chunk in chunks(new) {
            for run in matcher.runs(&mut self.base, &self.new.read(chunk.clone())?)? {
                match run {
                    Run::Old(range) => self.patch.copy(range)?,
                    Run::New(bytes) => self.patch.insert(bytes)?,
                }
            }
            (self.progress)(Progress { done: chunk.end, total: self.new.len });
        }
        Ok(())
    }

    fn by_frames(&mut self, old: &Directory, new: &Directory, whole_frames: bool) -> Result<()> {
        // What an edit started from lies in the frames that the new pack has dropped.
        let kept: HashSet<u64> = new.frames().iter().map(|frame| frame.hash).collect();
        let dropped = self.base.frames.iter().filter(|(frame, _)| !kept.contains(&frame.hash));
        let dropped: Vec<_> = dropped.map(|(_, content)| content.clone()).collect();
        let mut matcher = (!whole_frames && !dropped.is_empty())
            .then(|| Matcher::new(&mut self.base, Space::Content, &dropped))
            .transpose()?;

        for step in Plan::new(Some(old), new).steps() {
            for frame in &new.frames()[step.frames.clone()] {
                let stored = self.new.read_frame(frame)?;
                let start = step.from.map(|from| from + (frame.offset - step.range.start));
                match start.map(|start| start..start + stored.len() as u64) {
                    Some(range) if self.base.source.read(range.clone())? == stored => {
                        self.patch.copy(range)?;
                    }
                    _ => match self.recipe(frame, &stored, matcher.as_mut())? {
                        Some(recipe) => self.patch.append(&recipe)?,
                        None => self.patch.insert(&stored)?,
                    },
                }
                (self.progress)(Progress { done: frame.range().end, total: self.new.len });
            }
        }
        Ok(())
    }

    /// Instructions that make a frame from the old content, if they save enough to be worth
    /// encoding it again, and if that gives its very bytes.
    fn recipe(
        &mut self,
        frame: &Frame,
        stored: &[u8],
        matcher: Option<&mut Matcher>,
    ) -> Result<Option<Vec<u8>>> {
        let Some(matcher) = matcher else { return Ok(None) };
        let mut content = vec![0; frame.len as usize];
        Decoder::new().decode(stored, &mut content).map_err(|cause| self.new.invalid(cause))?;
        let runs = matcher.runs(&mut self.base, &content)?;
        if !runs.iter().any(|run| matches!(run, Run::Old(_))) {
            return Ok(None);
        }
        let mut instructions = Vec::new();
        for run in runs {
            match run {
                Run::Old(range) => Instruction::Copy(Space::Content, range).put(&mut instructions),
                Run::New(bytes) => {
                    Instruction::Insert(bytes.len() as u32).put(&mut instructions);
                    instructions.extend(bytes);
                }
            }
        }
        if lysa_frames::zstd::compress(&instructions).len() * 4 > stored.len() * 3 {
            return Ok(None);
        }
        let kind =
            Content::behind(stored).find(|&kind| lysa_frames::encode(&content, kind) == stored);
        Ok(kind.map(|kind| {
            let mut recipe = Vec::new();
            Instruction::Encode(kind, frame.len).put(&mut recipe);
            [recipe, instructions].concat()
        }))
    }
}

//! From the old pack and a patch to the new pack.

use lysa_frames::{Content, ENCODER_VERSION, MAX_LEN};

use super::base::Base;
use super::format::{Instruction, Reader};
use super::identity::{Hashed, Identity};
use super::source::Source;
use crate::build::Progress;
use crate::error::{Error, Fault, Result};

/// Writes the new pack, and gives its length. After an error, what was written is worthless.
pub(super) fn run(
    mut old: Source<'_>,
    patch: Source<'_>,
    mut output: Hashed<'_>,
    max_len: u64,
    progress: &mut dyn FnMut(Progress),
) -> Result<u64> {
    let patch = Reader::new(patch)?;
    let (expected, total) = (patch.header.new, patch.header.new.len.get());
    if total > max_len {
        let cause = format!("the patch would make {total} bytes, and the limit is {max_len}");
        return Err(patch.source.invalid(cause));
    }
    check_is_meant(&mut old, &patch)?;

    let mut rebuild = Rebuild { base: Base::new(old)?, patch };
    while !rebuild.patch.is_finished() {
        let room = total - output.len();
        let mut write = |bytes: &[u8]| {
            output.write(bytes).map(|()| progress(Progress { done: output.len(), total }))
        };
        match rebuild.patch.instruction()? {
            Instruction::Encode(kind, len) => match rebuild.encode(kind, len as usize)? {
                stored if stored.len() as u64 <= room => write(&stored)?,
                _ => return Err(rebuild.patch.invalid("it makes more bytes than it says")),
            },
            instruction => rebuild.give(instruction, room, &mut write)?,
        }
    }
    if output.identity() != expected {
        let cause =
            "its result is not the pack that it was made from; did a file change meanwhile?";
        return Err(rebuild.patch.source.invalid(cause));
    }
    Ok(total)
}

fn check_is_meant(old: &mut Source<'_>, patch: &Reader<'_>) -> Result<()> {
    let (found, patch_name) = (Identity::of(old)?, patch.source.name.display());
    let message = if found == patch.header.old {
        return Ok(());
    } else if found == patch.header.new {
        format!("it is already the pack that {patch_name} makes")
    } else {
        let (expected, len) = (patch.header.old.len, old.len);
        let how = if expected == len { "other content".into() } else { format!("{len} bytes") };
        format!(
            "it is another version than {patch_name} is for, or it is damaged: \
             that patch needs a pack of {expected} bytes, and this has {how}"
        )
    };
    Err(Error::Faults(vec![Fault::new(old.name.display(), message)]))
}

struct Rebuild<'a> {
    base: Base<'a>,
    patch: Reader<'a>,
}

impl Rebuild<'_> {
    fn encode(&mut self, kind: Content, len: usize) -> Result<Vec<u8>> {
        let needed = self.patch.header.encoder;
        if needed != ENCODER_VERSION {
            return Err(self.patch.source.invalid(format_args!(
                "the patch needs version {needed} of the frame encoder, and this is version \
                 {ENCODER_VERSION}; apply it with the rpack that made it, or make it with --whole-frames"
            )));
        }
        if !(1..=MAX_LEN).contains(&len) {
            return Err(self.patch.invalid("a frame is empty or longer than 256 KiB"));
        }
        let mut content = Vec::with_capacity(len);
        while content.len() < len {
            let (instruction, room) = (self.patch.instruction()?, (len - content.len()) as u64);
            self.give(instruction, room, &mut |bytes| {
                content.extend(bytes);
                Ok(())
            })?;
        }
        Ok(lysa_frames::encode(&content, kind))
    }

    /// Carries out a copy or an insertion, which may give at most `room` bytes.
    fn give(
        &mut self,
        instruction: Instruction,
        room: u64,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        match instruction {
            Instruction::Copy(space, range) if range.end > self.base.len(space) => {
                return Err(self.patch.invalid("it copies from past the end of the old pack"));
            }
            Instruction::Copy(space, mut range)
                if (1..=room).contains(&(range.end - range.start)) =>
            {
                while !range.is_empty() {
                    let bytes = self.base.window(space, range.start)?.from(range.start);
                    let len = (range.end - range.start).min(bytes.len() as u64);
                    write(&bytes[..len as usize])?;
                    range.start += len;
                }
            }
            Instruction::Insert(mut left) if (1..=room).contains(&left.into()) => {
                while left > 0 {
                    let bytes = self.patch.take(left as usize)?;
                    write(bytes)?;
                    left -= bytes.len() as u32;
                }
            }
            _ => {
                return Err(self
                    .patch
                    .invalid("an instruction is empty, too long or out of place"));
            }
        }
        Ok(())
    }
}

use std::path::Path;

use lysa_replace::{Kind, Replacement, check_is_no_input};

use super::format::MAGIC;
use super::identity::Hashed;
use super::source::Source;
use super::{compare, rebuild};
use crate::archive::Archive;
use crate::build::Progress;
use crate::error::Result;

const PATCH: Kind = Kind::new("a patch", |head| head.starts_with(&MAGIC));
/// A patch may make this much, or 100 times its own length and the old pack's if that is more.
const MAX_NEW_LEN: u64 = 16 << 30;

/// How [`diff`] and [`apply`] work.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Replace an output file that these tools did not write.
    pub force: bool,
    /// Have `diff` hold changed frames whole. The patch is larger, but needs no compressing to apply,
    /// so it also works with a version of this crate whose encoder differs.
    pub whole_frames: bool,
}

/// The lengths of a patch and of the pack that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Of the patch.
    pub patch_len: u64,
    /// Of the new pack.
    pub new_len: u64,
}

/// Writes the `patch` that turns the pack `old` into the pack `new`. The same packs always give the
/// same patch. `progress` counts the bytes of the new pack.
pub fn diff(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    patch: impl AsRef<Path>,
    options: &Options,
    mut progress: impl FnMut(Progress),
) -> Result<Summary> {
    let (packs, patch) = ([old.as_ref(), new.as_ref()], patch.as_ref());
    let (old, new) = (Source::open(packs[0])?, Source::open(packs[1])?);
    packs.into_iter().try_for_each(|pack| Archive::open(pack).map(drop))?;
    check_is_no_input(patch, packs)?;
    if !options.force {
        PATCH.check_replaceable(patch)?;
    }
    let (mut file, new_len) = (Replacement::create(patch)?, new.len);
    let output = Hashed::new(patch, &mut file);
    let patch_len = compare::run(old, new, output, options.whole_frames, &mut progress)?;
    file.commit()?;
    Ok(Summary { patch_len, new_len })
}

/// Makes the pack `new` from the pack `old` and `patch`. `new` may be `old` itself.
///
/// The patch and the old pack are checked first, and the result before it replaces anything, in one
/// step. So whatever fails or ends the process, both `old` and an earlier `new` stay whole.
pub fn apply(
    old: impl AsRef<Path>,
    patch: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &Options,
    mut progress: impl FnMut(Progress),
) -> Result<Summary> {
    let (old, patch, new) =
        (Source::open(old.as_ref())?, Source::open(patch.as_ref())?, new.as_ref());
    check_is_no_input(new, [patch.name])?;
    let is_in_place = check_is_no_input(new, [old.name]).is_err();
    if !options.force && !is_in_place {
        Kind::ZIP.check_replaceable(new).or_else(|_| Kind::RPACK.check_replaceable(new))?;
    }
    let (mut file, patch_len) = (Replacement::create(new)?, patch.len);
    let max_len = MAX_NEW_LEN.max(old.len.saturating_add(patch_len).saturating_mul(100));
    // This closes the old pack, which Windows could not replace otherwise.
    let new_len = rebuild::run(old, patch, Hashed::new(new, &mut file), max_len, &mut progress)?;
    file.commit()?;
    Ok(Summary { patch_len, new_len })
}

/// [`diff`] in memory.
pub fn diff_bytes(old: &[u8], new: &[u8], options: &Options) -> Result<Vec<u8>> {
    let (old, new) =
        (Source::in_memory("the old pack", old), Source::in_memory("the new pack", new));
    let mut patch = Vec::new();
    let output = Hashed::new("the patch".as_ref(), &mut patch);
    compare::run(old, new, output, options.whole_frames, &mut |_| {})?;
    Ok(patch)
}

/// [`apply`] in memory, for a new pack of at most `max_len` bytes.
pub fn apply_bytes(old: &[u8], patch: &[u8], max_len: u64) -> Result<Vec<u8>> {
    let (old, patch) =
        (Source::in_memory("the old pack", old), Source::in_memory("the patch", patch));
    let mut new = Vec::new();
    rebuild::run(old, patch, Hashed::new("the new pack".as_ref(), &mut new), max_len, &mut |_| {})?;
    Ok(new)
}

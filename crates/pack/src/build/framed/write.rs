use lysa_rpack::framed::{Limit, Writer};
use rayon::prelude::*;

use super::cuts;
use super::layout::{Layout, Part};
use crate::build::cache::Cache;
use crate::build::input::{Copier, Planned};
use crate::build::output::Output;
use crate::build::report::Share;
use crate::error::{Error, Fault, Result};

/// Enough that threads seldom wait for the last frame of a batch, in at most 8 MiB each.
const FRAMES_PER_THREAD: usize = 32;

/// Returns what each file takes in the pack.
pub(in crate::build) fn write(
    files: &[Planned<'_>],
    cache: &Cache,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<Share>> {
    refuse_long_files(files)?;
    files.iter().try_for_each(|file| copier.look_for_lfs_pointer(file))?;
    let cuts = files.par_iter().map(|file| cuts::of(file, cache)).collect::<Result<_>>()?;
    let Layout { contents, frames, .. } = Layout::new(files, cuts);

    let mut writer = Writer::new(output, &contents, lysa_frames::zstd::compress)
        .map_err(|cause| copier.write_failed(cause))?;
    let mut left: u64 = files.iter().map(Planned::len).sum();
    for batch in frames.chunks(FRAMES_PER_THREAD * rayon::current_num_threads()) {
        let stored = batch.par_iter().with_max_len(1).map(|parts| compress(parts, files, cache));
        for (stored, parts) in stored.collect::<Result<Vec<_>>>()?.iter().zip(batch) {
            writer.write_frame(stored).map_err(|cause| copier.write_failed(cause))?;
            let len = parts.iter().map(|part| u64::from(part.cut.len)).sum();
            copier.advance(len);
            left -= len;
        }
    }
    // What is left had been stored already.
    copier.advance(left);
    let shares = writer.finish().map_err(|cause| copier.write_failed(cause))?.shares().into_iter();
    let shares =
        shares.map(|share| Share { stored_len: share.stored_len, shared_len: share.shared_len });
    Ok(shares.collect())
}

fn refuse_long_files(files: &[Planned<'_>]) -> Result<()> {
    let most = Limit::FileLen.max();
    let message = format!("a file in a compressed pack holds at most {} GiB", most >> 30);
    let too_long = files.iter().filter(|file| file.len() > most);
    let faults: Vec<_> = too_long.map(|file| Fault::new(file.name, &message)).collect();
    if faults.is_empty() { Ok(()) } else { Err(Error::Faults(faults)) }
}

fn compress(parts: &[Part], files: &[Planned<'_>], cache: &Cache) -> Result<Vec<u8>> {
    let mut identity = Vec::new();
    parts.iter().for_each(|part| part.cut.store(&mut identity));
    let last = &parts[parts.len() - 1];
    let len = last.start + last.cut.len;
    cache.get_or_make("lysa-pack frame", &identity, len.into(), || {
        let mut content = vec![0; len as usize];
        for &Part { cut, file, offset, start } in parts {
            let bytes = &mut content[start as usize..][..cut.len as usize];
            files[file].read_at(offset, bytes)?;
            files[file].check_hash(&cut.hash, blake3::hash(bytes))?;
        }
        Ok(lysa_frames::encode(&content, last.cut.content))
    })
}

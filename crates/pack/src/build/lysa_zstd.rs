//! Writing the pack of later Lysa releases, in which a file that shrinks is one Zstandard frame.

use std::io::Write;

use lysa_rpack::later::Writer;
use rayon::prelude::*;

use super::cache::Cache;
use super::input::{Copier, Planned};
use super::output::Output;
use super::report::Share;
use super::twins::Twins;
use crate::error::Result;

/// A file is compressed in memory, so a longer one is stored as it is.
const MAX_COMPRESSED_LEN: u64 = 1 << 30;
/// Files are compressed side by side until they hold this much for each thread.
const BATCH_LEN_PER_THREAD: u64 = 32 << 20;

/// Returns what each file takes in the pack.
pub(super) fn write(
    files: &[Planned<'_>],
    cache: &Cache,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<Share>> {
    let mut writer =
        Writer::new(output, files.len()).map_err(|cause| copier.write_failed(cause))?;
    let (mut twins, mut shares) = (Twins::new(files), Vec::with_capacity(files.len()));
    while shares.len() < files.len() {
        let batch = next_batch(files, shares.len(), &mut twins, copier)?;
        let compressed = batch.par_iter().with_max_len(1).map(|(file, original)| {
            let is_tried = original.is_none() && file.len() <= MAX_COMPRESSED_LEN;
            is_tried.then(|| compress(file, cache)).transpose()
        });
        for (compressed, (file, original)) in
            compressed.collect::<Result<Vec<_>>>()?.into_iter().zip(batch)
        {
            shares.push(match original {
                Some(original) => {
                    let shared = writer.share_entry(file.name, original);
                    shared.map_err(|cause| copier.write_failed(cause))?;
                    copier.advance(file.len());
                    Share::of_twin(shares[original])
                }
                None => write_entry(file, compressed.as_deref(), &mut writer, copier)?,
            });
        }
    }
    writer.finish().map_err(|cause| copier.write_failed(cause))?;
    Ok(shares)
}

/// Files from number `first` on, each with the number of an earlier one that equals it.
fn next_batch<'f, 'a>(
    files: &'f [Planned<'a>],
    first: usize,
    twins: &mut Twins<'_>,
    copier: &mut Copier<'_>,
) -> Result<Vec<(&'f Planned<'a>, Option<usize>)>> {
    let mut room = BATCH_LEN_PER_THREAD * rayon::current_num_threads() as u64;
    let mut batch = Vec::new();
    for (file, number) in files[first..].iter().zip(first..) {
        batch.push((file, twins.find_original(number, copier)?));
        room = room.saturating_sub(file.len());
        if room == 0 {
            break;
        }
    }
    Ok(batch)
}

/// The file's Zstandard frame if that is shorter than the file, and then the file's CRC-32.
fn compress(file: &Planned<'_>, cache: &Cache) -> Result<Vec<u8>> {
    let read = || {
        let mut content = vec![0; file.len() as usize];
        file.read_at(0, &mut content).map(|()| content)
    };
    let (hash, content) = match file.hash {
        Some(hash) => (hash, None),
        None => read().map(|content| (blake3::hash(&content).into(), Some(content)))?,
    };
    cache.get_or_make("lysa-pack file", &hash, file.len(), || {
        let content = match content {
            Some(content) => content,
            None => read()
                .and_then(|read| file.check_hash(&hash, blake3::hash(&read)).map(|()| read))?,
        };
        let mut frame = lysa_frames::zstd::compress(&content);
        if frame.len() >= content.len() {
            frame = Vec::new();
        }
        frame.extend(crc32fast::hash(&content).to_le_bytes());
        Ok(frame)
    })
}

fn write_entry(
    file: &Planned<'_>,
    compressed: Option<&[u8]>,
    writer: &mut Writer<&mut dyn Output>,
    copier: &mut Copier<'_>,
) -> Result<Share> {
    let (frame, crc) = match compressed.and_then(<[u8]>::split_last_chunk) {
        Some((frame, crc)) => (frame, u32::from_le_bytes(*crc)),
        None => (&[][..], copier.crc32(file)?),
    };
    let stored_len = if frame.is_empty() {
        copier.copy(file, writer)?;
        file.len()
    } else {
        copier.look_for_lfs_pointer(file)?;
        writer.write_all(frame).map_err(|cause| copier.write_failed(cause))?;
        copier.advance(file.len());
        frame.len() as u64
    };
    writer.end_entry(file.name, file.len(), crc).map_err(|cause| copier.write_failed(cause))?;
    Ok(Share::own(stored_len))
}

//! What each file of the game, and each texture in it, takes in its pack.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use lysa_pack::PackedFile;
use lysa_rpack::framed::Directory;
use serde::{Deserialize, Serialize};

use crate::request::Compression;
use crate::step::Product;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Share {
    pub stored: u64,
    /// What it would take besides, if no earlier file held the same.
    pub shared: u64,
    /// The stored size of each of its textures, whichever files hold that too.
    pub textures: Vec<u64>,
}

/// A stretch of a file, which is `stored` bytes of the pack.
struct Run {
    end: u64,
    len: u64,
    stored: u64,
}

/// By path, for the pack at `path`, whose writer gave `files`. `members` are sorted.
pub(super) fn measure(
    path: &Path,
    compression: Compression,
    files: &[PackedFile],
    members: &[&Product<'_>],
) -> io::Result<HashMap<String, Share>> {
    let directory =
        (compression == Compression::Framed).then(|| Directory::read(File::open(path)?));
    let directory = directory.transpose()?;
    let share = |file: &PackedFile| {
        let member = members.binary_search_by(|member| member.path().cmp(&file.path));
        let ranges = member.map_or(Vec::new(), |at| members[at].file.texture_ranges());
        let runs = if ranges.is_empty() { Vec::new() } else { runs(file, directory.as_ref()) };
        let textures = ranges.into_iter().map(|range| stored_len(&runs, range)).collect();
        Share { stored: file.stored_len, shared: file.shared_len, textures }
    };
    Ok(files.iter().map(|file| (file.path.clone(), share(file))).collect())
}

fn runs(file: &PackedFile, directory: Option<&Directory>) -> Vec<Run> {
    let Some(framed) = directory.and_then(|directory| directory.find(&file.path)) else {
        return vec![Run {
            end: file.len,
            len: file.len,
            stored: file.stored_len + file.shared_len,
        }];
    };
    let runs = framed.pieces().zip(framed.frames()).scan(0, |end, (piece, frame)| {
        let len = u64::from(piece.len);
        *end += len;
        Some(Run { end: *end, len, stored: part(frame.stored_len.into(), len, frame.len.into()) })
    });
    runs.collect()
}

/// A run that `range` holds only in part is taken to be evenly compressed.
fn stored_len(runs: &[Run], range: Range<u64>) -> u64 {
    let runs = runs[runs.partition_point(|run| run.end <= range.start)..].iter();
    let held = |run: &Run| run.end.min(range.end) - (run.end - run.len).max(range.start);
    let runs = runs.take_while(|run| run.end - run.len < range.end);
    runs.map(|run| part(run.stored, held(run), run.len)).sum()
}

fn part(whole: u64, numerator: u64, denominator: u64) -> u64 {
    (u128::from(whole) * u128::from(numerator) / u128::from(denominator.max(1))) as u64
}

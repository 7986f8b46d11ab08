//! Decodes a plan's assets in parallel and writes them in order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Seek};
use std::path::Path;
use std::sync::mpsc;

use lysa_diagnostics::{Doing, Error, Fault, FaultKind, count_errors, counted, settle, some_of};
use lysa_pack::LeftOut;
use lysa_replace::{Replacement, check_is_no_input};
use lysa_vfs::{AssetPathBuf, Vfs};
use skap::{BuildVersion, Kind, WriteError, WriteOptions, Writer};

use super::decode::{Decoded, decode};
use super::options::{Input, Options};
use super::plan::{Asset, Plan};

/// How many decoded assets may wait in memory for their turn to be written, for each thread.
const AHEAD_PER_THREAD: usize = 2;

/// How far a build has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The assets that are written.
    pub done: usize,
    /// All assets.
    pub total: usize,
    /// The name of the one that is awaited.
    pub current: &'a str,
}

/// What a build wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The pack's stamp.
    pub build_version: BuildVersion,
    /// Each kind that the pack holds.
    pub kinds: Vec<KindTotal>,
    /// The pack's size, with its index.
    pub file_bytes: u64,
    /// The files that [`Options::filter`] did not take.
    pub left_out: LeftOut,
    /// What could not be packed or was lost, and whatever else deserves a look.
    pub warnings: Vec<Fault>,
}

/// The assets of one kind in a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KindTotal {
    /// The kind.
    pub kind: Kind,
    /// How many there are.
    pub files: usize,
    /// The size of their sources, with the side files of models.
    pub source_bytes: u64,
    /// The size of their blobs.
    pub packed_bytes: u64,
}

/// Builds a pack and puts it at `output` in one step. The same input and options give the same bytes.
///
/// Sources that cannot be packed are all reported in one [`Error::Faults`]. After any failure, the
/// file that was at `output` is still whole.
pub fn build(
    input: &Input,
    output: &Path,
    options: &Options,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Report, Error> {
    let Plan { root, vfs, assets, others, left_out, mut faults } =
        Plan::new(input, output, options)?;
    let sources = assets.iter().map(|asset| asset.source.to_disk_path(&root));
    check_is_no_input(output, sources.chain(input.list.clone()))?;
    if !options.force {
        lysa_replace::Kind::SKAP.check_replaceable(output)?;
    }
    let mut write_options = WriteOptions::new(options.build_version);
    write_options.padding_cap = options.padding_cap;
    let names = assets.iter().map(|asset| (asset.kind, &asset.name));
    let write_failure = |error| write_failure(error, output);
    let mut writer =
        Writer::new(Replacement::create(output)?, names, &write_options).map_err(write_failure)?;

    let (mut totals, mut failed) = (Totals::default(), count_errors(&faults) > 0);
    let announce =
        |done: usize| progress(Progress { done, total: assets.len(), current: &assets[done].name });
    decode_in_order(&vfs, &assets, options, announce, |asset, decoded| {
        totals.add(&vfs, asset.kind, &decoded);
        faults.extend(decoded.files.iter().flat_map(|file| leak(asset, file, &left_out, options)));
        faults.extend(decoded.faults);
        // After a failure the rest is still decoded, so that one run names every bad file.
        failed |= decoded.content.is_none();
        let content = decoded.content.filter(|_| !failed);
        content.map_or(Ok(()), |content| {
            content.write(&asset.name, &mut writer).map_err(write_failure)
        })
    })?;

    faults.extend(others.iter().filter(|file| !totals.has_used(file)).map(of_no_kind));
    faults.extend(lookup_warning(writer.misdirected().collect(), output, options));
    if assets.is_empty() && !failed {
        let message = "there is no image, audio, model or shader to pack";
        let place = input.list.as_ref().unwrap_or(&input.folder).to_string_lossy();
        faults.push(Fault::error(FaultKind::NoAssets, &place, message));
    }
    let faults = settle(faults, options.strict);
    if count_errors(&faults) > 0 {
        return Err(Error::Faults(faults));
    }
    // Only now are the side files of models known.
    check_is_no_input(output, totals.used().map(|file| file.to_disk_path(&root)))?;
    let mut file = writer.finish().map_err(write_failure)?;
    let file_bytes = file.stream_position().doing("write", output)?;
    file.commit()?;
    let kinds = totals.0.into_values().map(|(total, _)| total).collect();
    Ok(Report {
        build_version: options.build_version,
        kinds,
        file_bytes,
        left_out,
        warnings: faults,
    })
}

/// The fault of a model that would carry a side file into the pack which the filter left out.
fn leak(
    model: &Asset,
    file: &AssetPathBuf,
    left_out: &LeftOut,
    options: &Options,
) -> Option<Fault> {
    let is_asked_for = options.filter.include.iter().any(|pattern| pattern.matches(file.as_str()));
    let reason = left_out.reason(file.as_str()).filter(|_| !is_asked_for)?;
    let message = format!("uses {file}, which is left out ({reason})");
    let fix = "to let the model hold it, name it with --include; or remove the link";
    Some(Fault::error(FaultKind::MissingLink, model.source.as_str(), message).with_fix(fix))
}

/// Hands each asset to `take` on this thread, after telling `announce` its position.
fn decode_in_order(
    vfs: &Vfs,
    assets: &[Asset],
    options: &Options,
    mut announce: impl FnMut(usize),
    mut take: impl FnMut(&Asset, Decoded) -> Result<(), Error>,
) -> Result<(), Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build();
    let pool = pool.map_err(io::Error::other).doing("start threads for", Path::new("the build"))?;
    pool.in_place_scope_fifo(|scope| {
        let mut unstarted = assets.iter().map(|asset| {
            let (send, result) = mpsc::channel();
            scope.spawn_fifo(move |_| _ = send.send(decode(vfs, asset, &options.models)));
            result
        });
        let mut started: VecDeque<_> =
            unstarted.by_ref().take(AHEAD_PER_THREAD * pool.current_num_threads()).collect();
        for (position, asset) in assets.iter().enumerate() {
            announce(position);
            // Only a panic leaves no result, and the scope passes that on.
            let Some(Ok(decoded)) = started.pop_front().map(|result| result.recv()) else { break };
            take(asset, decoded)?;
            started.extend(unstarted.next());
        }
        Ok(())
    })
}

/// For each kind, its total and the files that are counted in it.
#[derive(Default)]
struct Totals(BTreeMap<Kind, (KindTotal, BTreeSet<AssetPathBuf>)>);

impl Totals {
    fn add(&mut self, vfs: &Vfs, kind: Kind, decoded: &Decoded) {
        let nothing = KindTotal { kind, files: 0, source_bytes: 0, packed_bytes: 0 };
        let (total, counted) = self.0.entry(kind).or_insert((nothing, BTreeSet::new()));
        let new_files = decoded.files.iter().filter(|&file| counted.insert(file.clone()));
        total.source_bytes +=
            new_files.filter_map(|file| vfs.stat(file).ok()).map(|stat| stat.len).sum::<u64>();
        total.packed_bytes += decoded.content.as_ref().map_or(0, |content| content.size());
        total.files += 1;
    }

    fn used(&self) -> impl Iterator<Item = &AssetPathBuf> {
        self.0.values().flat_map(|(_, files)| files)
    }

    fn has_used(&self, file: &AssetPathBuf) -> bool {
        self.0.values().any(|(_, files)| files.contains(file))
    }
}

fn of_no_kind(file: &AssetPathBuf) -> Fault {
    Fault::warning(
        FaultKind::UnknownKind,
        file.as_str(),
        "left out, as it is of no kind that a .skap holds",
    )
}

fn lookup_warning(names: Vec<&str>, output: &Path, options: &Options) -> Option<Fault> {
    (options.padding_cap > 0 && !names.is_empty()).then(|| {
        let message = format!(
            "padding the index to {} records of a kind is not enough, so Sparky's own lookup will give the wrong asset for {}: {}",
            options.padding_cap,
            counted(names.len(), "name"),
            some_of(&names, 3),
        );
        Fault::warning(FaultKind::SparkyLookup, &output.to_string_lossy(), message)
            .with_fix("raise --padding-cap, or pass --no-padding if Sparky will not read this pack")
    })
}

fn write_failure(error: WriteError, output: &Path) -> Error {
    match error {
        WriteError::Io(cause) => Error::io("write", output, cause),
        other => Error::refused(output, other.to_string()),
    }
}

//! Decides which files go into a pack, as what kind and under what name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lysa_diagnostics::{Doing, Error, Fault, FaultKind};
use lysa_pack::{Filter, LeftOut};
use lysa_vfs::{AssetPath, AssetPathBuf, DirSource, Vfs, names};
use skap::Kind;

use super::options::{Input, Options};

const EXTENSIONS: [(Kind, &[&str]); 4] = [
    (Kind::Image, &["png", "jpg", "jpeg"]),
    (Kind::Sound, &["wav", "ogg", "opus", "mp3", "flac"]),
    (Kind::Model, &["gltf", "glb", "assets"]),
    (
        Kind::Shader,
        &[
            "spv", "dxil", "wgsl", "hlsl", "metal", "glsl", "vert", "frag", "comp", "geom", "tesc",
            "tese", "vs", "fs",
        ],
    ),
];

pub(super) struct Plan {
    pub root: PathBuf,
    pub vfs: Vfs,
    /// By kind, and within a kind in the input's order.
    pub assets: Vec<Asset>,
    /// The files of no known kind.
    pub others: Vec<AssetPathBuf>,
    pub left_out: LeftOut,
    pub faults: Vec<Fault>,
}

pub(super) struct Asset {
    pub kind: Kind,
    pub source: AssetPathBuf,
    pub name: String,
}

impl Plan {
    pub fn new(input: &Input, output: &Path, options: &Options) -> Result<Self, Error> {
        if input.folder.is_file() {
            return Err(Error::refused(
                &input.folder,
                "is not a folder; a list of files goes after --list",
            ));
        }
        let root = input.folder.canonicalize().doing("open the asset folder", &input.folder)?;
        let folder = DirSource::optional(&root).follow_links(options.follow_links);
        let mut plan = Self {
            root: root.clone(),
            vfs: Vfs::new(folder.clone()),
            assets: Vec::new(),
            others: Vec::new(),
            left_out: LeftOut::default(),
            faults: Vec::new(),
        };
        let files = match &input.list {
            Some(list) => plan.listed_files(list)?,
            None => plan.all_files(&folder, &options.filter)?,
        };
        let previous_output = output.canonicalize().ok();
        let is_output =
            |path: &Path| previous_output.is_some() && path.canonicalize().ok() == previous_output;
        for file in files {
            match kind_by_extension(&file) {
                Some(kind) => plan.add(kind, file, options),
                None if is_output(&file.to_disk_path(&root)) => {}
                None => plan.others.push(file),
            }
        }
        plan.assets.sort_by_key(|asset| asset.kind);
        plan.check_names_and_patterns(options);
        Ok(plan)
    }

    fn all_files(
        &mut self,
        folder: &DirSource,
        filter: &Filter,
    ) -> Result<Vec<AssetPathBuf>, Error> {
        let selected = filter.select(folder)?;
        for (number, warning) in selected.warnings().into_iter().enumerate() {
            let is_skipped = number < selected.skipped.len();
            let kind = if is_skipped { FaultKind::FileName } else { FaultKind::UnmatchedPattern };
            self.faults.push(Fault::warning(kind, &warning.path, warning.message));
        }
        self.left_out = selected.left_out;
        Ok(selected.files)
    }

    fn listed_files(&mut self, list: &Path) -> Result<Vec<AssetPathBuf>, Error> {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for line in lysa_pack::list::read(list)? {
            let place = format!("{}, line {}", list.display(), line.number);
            let checked = AssetPath::clean(&line.path)
                .map_err(lysa_vfs::Error::from)
                .and_then(|file| self.vfs.open(&file).map(|_| file));
            match checked {
                Ok(file) if seen.insert(file.clone()) => files.push(file),
                Ok(file) => {
                    let message = format!("{file} is listed again, and packed once");
                    self.faults.push(Fault::warning(FaultKind::NameClash, &place, message));
                }
                Err(error) => {
                    self.faults.push(Fault::error(FaultKind::Unreadable, &place, error.to_string()))
                }
            }
        }
        Ok(files)
    }

    fn add(&mut self, kind: Kind, source: AssetPathBuf, options: &Options) {
        let name = if options.prefix.is_root() {
            source.to_string()
        } else {
            format!("{}/{source}", options.prefix)
        };
        if let Err(error) = skap::check_name(&name) {
            let fault = Fault::error(FaultKind::FileName, source.as_str(), error.to_string());
            return self.faults.push(fault.with_fix("shorten the path or the prefix"));
        }
        let is_music = match &options.music[..] {
            [] => name.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case("music")),
            patterns => patterns.iter().any(|pattern| pattern.matches(source.as_str())),
        };
        let kind = if kind == Kind::Sound && is_music { Kind::Music } else { kind };
        if kind == Kind::Music && options.padding_cap > 0 && !source.has_extension("mp3") {
            let message = "Sparky plays only MP3 music, and gives another asset or aborts when asked for this";
            let fix = "save it as MP3, pack it as a sound, or pass --no-padding if Sparky will not read this pack";
            let fault = Fault::warning(FaultKind::SparkyMusic, source.as_str(), message);
            self.faults.push(fault.with_fix(fix));
        }
        self.assets.push(Asset { kind, source, name });
    }

    fn check_names_and_patterns(&mut self, options: &Options) {
        for (first, second) in
            names::collisions(self.assets.iter().map(|asset| asset.source.as_str()))
        {
            let message = format!("on Windows and macOS this is the same name as {first}");
            self.faults.push(Fault::warning(FaultKind::NameClash, second, message));
        }
        for pattern in &options.music {
            if !self
                .assets
                .iter()
                .any(|asset| asset.kind == Kind::Music && pattern.matches(asset.source.as_str()))
            {
                let message = "this music pattern matches no audio file";
                self.faults.push(Fault::warning(
                    FaultKind::UnmatchedPattern,
                    pattern.as_str(),
                    message,
                ));
            }
        }
    }
}

fn kind_by_extension(file: &AssetPath) -> Option<Kind> {
    let known = EXTENSIONS
        .iter()
        .find(|(_, extensions)| extensions.iter().any(|end| file.has_extension(end)));
    known.map(|&(kind, _)| kind)
}

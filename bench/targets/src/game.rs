//! A folder of sources, cooked into a scratch folder.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use lysa_cook::{Cook, Report, Target};
use lysa_pack::{Format, PackBuilder};
use lysa_vfs::DirSource;
use tempfile::TempDir;

pub struct Game {
    sources: PathBuf,
    /// Each file's path in the game and on disk.
    files: Vec<(String, PathBuf)>,
    scratch: TempDir,
}

impl Game {
    pub fn at(sources: PathBuf) -> Result<Self> {
        let paths = DirSource::new(&sources)?.scan()?.files;
        let files = paths.iter().map(|path| (path.to_string(), path.to_disk_path(&sources)));
        Ok(Self { files: files.collect(), sources, scratch: tempfile::tempdir()? })
    }

    pub fn source_len(&self) -> Result<f64> {
        self.files.iter().map(|(_, path)| Ok(fs::metadata(path)?.len() as f64)).sum()
    }

    pub fn zip_len(&self) -> Result<f64> {
        let (mut builder, mut zip) = (PackBuilder::new(), Cursor::new(Vec::new()));
        for (name, path) in &self.files {
            builder.add_bytes(name.as_str(), fs::read(path)?);
        }
        builder.format(Format::Zip).write_to(&mut zip)?;
        Ok(zip.get_ref().len() as f64)
    }

    /// Removes every output and cache.
    pub fn clear(&self) -> Result<()> {
        fs::remove_dir_all(self.scratch.path())?;
        Ok(fs::create_dir(self.scratch.path())?)
    }

    /// The seconds that a cold cook takes.
    pub fn cpu_time(&self, target: Target) -> Result<f64> {
        let (report, timing) = measure::time(|| run(&self.cook(target)));
        ensure!(report?.textures_encoded > 0, "the cook for {target} was not cold");
        Ok(timing.cpu)
    }

    /// A cook with the PSNR of each texture.
    pub fn measured(&self, target: Target) -> Result<Report> {
        run(&self.cook(target).report(self.scratch.path().join("report.json")))
    }

    /// A desktop cook of all but some folders.
    pub fn without(&self, folders: &[&str]) -> Result<Report> {
        let mut cook = self.cook(Target::Desktop);
        for folder in folders {
            ensure!(self.sources.join(folder).is_dir(), "there is no folder {folder} to leave out");
            cook = cook.exclude(folder.parse()?);
        }
        run(&cook)
    }

    /// Each target has a cache of its own, so that none profits from another's work.
    fn cook(&self, target: Target) -> Cook {
        let folder = |name| self.scratch.path().join(format!("{target}-{name}"));
        Cook::new(&self.sources, folder("out")).target(target).cache(folder("cache"))
    }
}

/// Everything in the output folder counts.
pub fn pack_len(report: &Report) -> f64 {
    report.outputs.iter().map(|file| file.bytes as f64).sum()
}

fn run(cook: &Cook) -> Result<Report> {
    cook.run().map_err(|error| anyhow!("{error}: {:?}", error.faults()))
}

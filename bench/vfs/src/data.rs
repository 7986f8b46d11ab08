//! The files under test: loose, as an `.rpack` and as a stored zip.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lysa_pack::{Format, PackBuilder};
use lysa_vfs::DirSource;
use tempfile::TempDir;

pub const LARGE: &str = "large.bin";
const FILES_PER_FOLDER: usize = 100;

pub struct Data {
    work: TempDir,
    /// In a shuffled order.
    pub small: Vec<String>,
}

impl Data {
    pub fn generate(parent: &Path, count: usize) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(1);
        let names = (0..count).map(|i| format!("folder{:04}/file{i:06}.bin", i / FILES_PER_FOLDER));
        let mut data = Self { work: tempfile::tempdir_in(parent)?, small: names.collect() };
        let loose = data.path("loose");

        let mut noise = vec![0; 256 << 20];
        rng.fill(&mut noise);
        for name in &data.small {
            let (path, start) = (loose.join(name), rng.usize(..255 << 20));
            fs::create_dir_all(path.parent().unwrap_or(&loose))?;
            fs::write(path, &noise[start..][..rng.usize(1 << 10..=16 << 10)])?;
        }
        fs::create_dir_all(&loose)?;
        fs::write(loose.join(LARGE), noise)?;
        fs::write(data.path("small.txt"), data.small.join("\n"))?;
        fs::write(data.path("all.txt"), [&data.small.join("\n"), LARGE].join("\n"))?;

        let mut builder = PackBuilder::new();
        builder.add_dir(&DirSource::new(loose)?)?.write(data.path("game.rpack"))?;
        builder.format(Format::StoredZip).write(data.path("game.zip"))?;
        rng.shuffle(&mut data.small);
        Ok(data)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.work.path().join(name)
    }
}

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use lysa_cook::{Compression, Cook};
use lysa_pack::{Format, PackBuilder};
use lysa_vfs::{DirSource, Vfs};
use tempfile::TempDir;

/// A copy of some sources, which may be edited, with a cook's cache beside it.
pub struct Game(TempDir);

impl Game {
    pub fn copy(sources: &Path) -> Result<Self> {
        let game = Self(tempfile::tempdir()?);
        for path in DirSource::new(sources)?.scan()?.files {
            let copy = path.to_disk_path(&game.sources());
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::write(copy, fs::read(path.to_disk_path(sources))?)?;
        }
        Ok(game)
    }

    pub fn sources(&self) -> PathBuf {
        self.0.path().join("sources")
    }

    /// The framed pack, after checking that it gives back every byte of the plain one.
    pub fn framed(&self) -> Result<Vec<u8>> {
        let (framed, plain) = (self.cook(Compression::Framed)?, self.plain()?);
        let files = Vfs::mount([&framed])?;
        for path in plain.files("") {
            ensure!(files.read(&path)? == plain.read(&path)?, "{path} differs in the framed pack");
        }
        Ok(fs::read(framed)?)
    }

    /// The zip that `rpack build` makes of the cooked files.
    pub fn zip(&self) -> Result<Vec<u8>> {
        let (plain, mut builder) = (self.plain()?, PackBuilder::new());
        for path in plain.files("") {
            builder.add_bytes(path.as_str(), plain.read(&path)?);
        }
        let mut zip = Cursor::new(Vec::new());
        builder.format(Format::Zip).write_to(&mut zip)?;
        Ok(zip.into_inner())
    }

    fn plain(&self) -> Result<Vfs> {
        Ok(Vfs::mount([self.cook(Compression::None)?])?)
    }

    fn cook(&self, compression: Compression) -> Result<PathBuf> {
        let output = self.0.path().join(format!("{compression:?}"));
        let cook = Cook::new(self.sources(), &output).cache(self.0.path().join("cache"));
        cook.compression(compression)
            .run()
            .map_err(|error| anyhow!("{error}: {:?}", error.faults()))?;
        Ok(output.join("game.rpack"))
    }
}

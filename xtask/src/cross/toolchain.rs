//! Cargo for other targets, with their standard library installed or else built from source.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::cargo::workspace_root;

pub struct Toolchain<'a> {
    pub sh: &'a Shell,
    cargo: PathBuf,
    rustc: PathBuf,
    has_std_source: bool,
}

/// Where the builds go, and whatever else is kept between runs.
pub fn folder() -> PathBuf {
    workspace_root().join("target/cross")
}

/// Fails unless `program`, of these Debian `packages`, can be found.
pub fn require(program: &str, packages: &str) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    ensure!(
        env::split_paths(&path).any(|folder| folder.join(program).is_file()),
        "{program} is not on PATH; on Debian or Ubuntu: apt-get install {packages}"
    );
    Ok(())
}

impl<'a> Toolchain<'a> {
    /// The usual one, unless `CROSS_RUST` names the `bin` folder of another.
    pub fn find(sh: &'a Shell) -> Result<Self> {
        let bin = PathBuf::from(sh.var_os("CROSS_RUST").unwrap_or_default());
        let (cargo, rustc) = (bin.join("cargo"), bin.join("rustc"));
        let sysroot = cmd!(sh, "{rustc} --print sysroot").read()?;
        let has_std_source = Path::new(&sysroot).join("lib/rustlib/src/rust/library").is_dir();
        Ok(Self { sh, cargo, rustc, has_std_source })
    }

    pub fn require_std(&self, target: &str) -> Result<()> {
        ensure!(
            self.has_std_source || self.has_std(target)?,
            "there is no standard library for {target}; run: rustup target add {target}"
        );
        Ok(())
    }

    fn has_std(&self, target: &str) -> Result<bool> {
        let rustc = &self.rustc;
        let libraries = cmd!(self.sh, "{rustc} --print target-libdir --target {target}").read()?;
        Ok(Path::new(&libraries).is_dir())
    }

    /// `cargo VERB` for these packages.
    pub fn cargo(&self, verb: &str, target: &str, packages: &[&str]) -> Result<Cmd<'a>> {
        let (cargo, folder) = (&self.cargo, folder());
        let settings = ["--config=xtask/src/cross/config.toml", "--profile=cross"];
        Ok(cmd!(self.sh, "{cargo} {verb} --locked {settings...} --target {target}")
            .env("RUSTC", &self.rustc)
            .env("CARGO_TARGET_DIR", folder)
            // For every target alike, as a change would have the build scripts run again.
            .envs(self.has_std_source.then_some(("RUSTC_BOOTSTRAP", "1")))
            .args((!self.has_std(target)?).then_some("-Zbuild-std"))
            .args(packages.iter().map(|package| format!("--package={package}"))))
    }

    pub fn built(&self, target: &str, file: &str) -> PathBuf {
        folder().join(target).join("cross").join(file)
    }
}

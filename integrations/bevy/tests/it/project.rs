//! Asset folders, and cooking them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use tempfile::TempDir;

pub const TARGETS: [&str; 3] = ["lysa", "desktop", "mobile"];
pub const COURTYARD: &str = "fixtures/demo/res/models/courtyard.glb";
pub const LIT_COURTYARD: &str = "fixtures/courtyard/camera-light-extras.glb";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A temporary game folder, whose sources are in `assets`.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// In one step, as a watcher must not see half a file.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path("unfinished"), content).unwrap();
        fs::rename(self.path("unfinished"), self.path(name)).unwrap();
        self
    }

    pub fn copy(&self, from_repository: &str, name: &str) -> &Self {
        self.write(name, fs::read(in_repository(from_repository)).unwrap())
    }

    pub fn paint(&self, name: &str, [width, height]: [u32; 2], color: [u8; 4]) -> &Self {
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
        let image = Image::new_fill(size, TextureDimension::D2, &color, format, usage);
        image.try_into_dynamic().unwrap().save(self.path("painted.png")).unwrap();
        self.write(name, fs::read(self.path("painted.png")).unwrap())
    }

    /// `rpack cook assets -o OUT`, to be run.
    pub fn cooking(&self, out: &str, arguments: &[&str]) -> Command {
        let built = || in_repository(&format!("target/debug/rpack{}", env::consts::EXE_SUFFIX));
        let rpack = env::var_os("RPACK").map_or_else(built, PathBuf::from);
        assert!(rpack.is_file(), "run `cargo build -p lysa-rpack-cli` in the main workspace first");
        let mut command = Command::new(rpack);
        command.current_dir(&self.0).args(["cook", "assets", "-q", "-o", out]).args(arguments);
        command
    }

    pub fn cook(&self, out: &str, arguments: &[&str]) -> PathBuf {
        assert!(self.cooking(out, arguments).status().unwrap().success());
        self.path(out)
    }
}

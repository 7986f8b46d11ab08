//! Tests that run the programs.

mod builder;
mod cook;
mod inspect;
mod models;
mod packs;
mod patches;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const RPACK: &str = env!("CARGO_BIN_EXE_rpack");
const RPACK_BUILDER: &str = env!("CARGO_BIN_EXE_rpack_builder");

/// A temporary working directory for the programs.
struct Project(TempDir);

/// How a program ended.
#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `arguments` are separated by spaces.
    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    fn rpack(&self, arguments: &str) -> Run {
        self.command(RPACK, arguments).output().unwrap().into()
    }

    fn rpack_builder(&self, arguments: &str) -> Run {
        self.command(RPACK_BUILDER, arguments).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: status.code(), stdout, stderr }
    }
}

impl Run {
    /// Its stdout.
    #[track_caller]
    fn succeeds(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.succeeds()).unwrap()
    }

    #[track_caller]
    fn fails_saying(&self, words: &[&str]) {
        assert!(
            self.code == Some(1) && words.iter().all(|word| self.stderr.contains(word)),
            "{self:?}"
        );
    }
}

/// A file of this repository.
fn repository_file(path: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

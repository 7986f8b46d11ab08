//! The `skap` program, as a user runs it.

mod build;
mod extract;
mod list;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/skap").join(name)
}

fn sparky_source(name: &str) -> Vec<u8> {
    fs::read(fixture("sparky/assets").join(name)).unwrap()
}

/// The folder that the program runs in.
struct Scratch(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

const TRIANGLE: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [{ "mesh": 0 }, { "name": "Lookout", "camera": 0 }],
    "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
    "textures": [{ "source": 0 }],
    "images": [{ "uri": "../icon.png" }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
        { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" }
    ],
    "bufferViews": [{ "buffer": 0, "byteLength": 36, "byteStride": 12 }],
    "buffers": [{ "uri": "tri%20angle.bin", "byteLength": 36 }]
}"#;

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a folder `in` that has an asset of every kind, a side file and a file of no kind.
    fn with_game() -> Self {
        let scratch = Self::new();
        scratch.write("in/icon.png", sparky_source("icon.png"));
        scratch.write("in/sfx/Shot.WAV", sparky_source("sounds/akm/shoot.wav"));
        scratch.write("in/sfx/hum.mp3", sparky_source("music/menu.mp3"));
        scratch.write("in/music/menu.mp3", sparky_source("music/menu.mp3"));
        scratch.write("in/models/triangle.gltf", TRIANGLE);
        scratch.write(
            "in/models/tri angle.bin",
            [0., 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat(),
        );
        scratch.write("in/flat.frag", "void main() {}\r\n");
        scratch.write("in/notes.txt", "to do");
        scratch
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        lysa_vfs::Vfs::mount([self.path(folder)])
            .unwrap()
            .walk("")
            .unwrap()
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// `KIND NAME` of each asset in a pack.
    fn assets(&self, pack: &str) -> Vec<String> {
        let index = skap::Index::new(&skap::Pack::parse(&self.read(pack)).unwrap()).unwrap();
        index.entries().map(|entry| format!("{} {}", entry.kind(), entry.name)).collect()
    }

    fn skap(&self, arguments: &str) -> Run {
        self.skap_with(arguments, &[("SOURCE_DATE_EPOCH", "1716229740")])
    }

    fn skap_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skap"));
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace())
            .env_remove("SOURCE_DATE_EPOCH");
        let output = command.envs(environment.iter().copied()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    fn fails(self, status: i32, messages: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for message in messages {
            assert!(self.stderr.contains(message), "no {message:?} in {}", self.stderr);
        }
    }
}

#[test]
fn help_version_and_completions() {
    let scratch = Scratch::new();
    assert!(scratch.skap("--help").succeeds().stdout.contains("skap build assets"));
    assert!(scratch.skap("--version").succeeds().stdout.starts_with("skap "));
    assert!(scratch.skap("--completions bash").succeeds().stdout.contains("--build-version"));
    scratch.skap("").fails(2, &["Usage"]);
    scratch.skap("build in").fails(2, &["--output"]);
}

//! The program, run as its users run it.

mod failure;
mod success;

use std::fs;
use std::process::Command;

use lysa_gltf_test_kit::{Gltf, Value, flat_png, json};
use tempfile::TempDir;

/// A scratch folder in which the program runs.
struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, contents) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        folder
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gltf2lysa"));
        let output =
            command.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

impl Run {
    #[track_caller]
    fn expect(self, status: i32, on_stderr: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(on_stderr.iter().all(|part| self.stderr.contains(part)), "{on_stderr:?}: {self:?}");
        self
    }
}

/// A quad whose blended colour texture is the side file at `uri`.
fn textured(uri: &str) -> Gltf {
    let pbr = json!({ "baseColorTexture": { "index": 0 } });
    Gltf::quad()
        .material(json!({ "name": "Veil", "alphaMode": "BLEND", "pbrMetallicRoughness": pbr }))
        .set("textures.0.source", 0)
        .set("images.0.uri", uri)
}

fn translucent_png() -> Vec<u8> {
    flat_png(16, [10, 200, 30, 128])
}

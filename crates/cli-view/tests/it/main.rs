//! Runs `assets-view` and looks at its pictures.

mod courtyard;
mod shading;
mod textures;
mod usage;
mod whole;

use std::io::Write;
use std::process::{Command, Output};
use std::sync::LazyLock;

use lysa_assets_gpu::wgpu31::Uploader;
use tempfile::TempDir;

/// Whether the tests that draw can run. In CI they must.
static HAS_GPU: LazyLock<bool> = LazyLock::new(|| {
    let Err(cause) = Uploader::headless() else { return true };
    assert!(std::env::var_os("CI").is_none(), "CI needs an adapter: {cause}");
    // Unlike `eprintln`, this is not captured by the test harness.
    let _ = writeln!(std::io::stderr(), "SKIPPED: the tests that render: {cause}");
    false
});

/// A folder that holds `scene.assets`.
struct Folder(TempDir);

impl Folder {
    fn with(scene: &[u8]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.assets", scene);
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_assets-view"));
        command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap()
    }

    fn render(&self, arguments: &str) -> image::RgbImage {
        let output = self.run(&format!("{arguments} -o out.png"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::load_from_memory(&self.read("out.png")).unwrap().into_rgb8()
    }
}

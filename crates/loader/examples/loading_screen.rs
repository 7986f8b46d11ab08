//! Loads every file of some folders or packs in the background, while the "frame" draws a progress bar.
//!
//! Usage: `loading_screen [FOLDER_OR_PACK]...`; this crate's own folder by default.

use std::io::{Write, stderr};
use std::time::Duration;

use lysa_loader::{BoxError, Bytes, Handle, Loader, Progress};
use lysa_vfs::Vfs;

const FRAME: Duration = Duration::from_millis(16);
const BAR_WIDTH: usize = 40;

fn main() -> Result<(), BoxError> {
    let mut layers: Vec<_> = std::env::args_os().skip(1).collect();
    if layers.is_empty() {
        layers.push(env!("CARGO_MANIFEST_DIR").into());
    }
    let loader = Loader::new(Vfs::mount(layers)?, 0);
    let names = loader.vfs().walk("")?;
    let mut pending: Vec<Handle<usize>> =
        names.iter().map(|name| loader.enqueue(name.as_str(), decode)).collect();

    let mut lines = 0;
    while !pending.is_empty() {
        // This does nothing here, and does the loading where there are no threads.
        loader.pump(4);
        pending.retain_mut(|handle| {
            match handle.try_take() {
                None => return true,
                // A game would upload to the GPU here, on the main thread.
                Some(Ok(count)) => lines += count,
                Some(Err(error)) => eprintln!("\r{error}"),
            }
            false
        });
        draw(loader.progress())?;
        std::thread::sleep(FRAME);
    }
    let Progress { done, failed, .. } = loader.progress();
    eprintln!("\nloaded {} files with {lines} lines; {failed} failed", done - failed);
    Ok(())
}

/// Stands in for an image or audio decoder.
fn decode(file: Bytes) -> Result<usize, BoxError> {
    Ok(file.iter().filter(|&&byte| byte == b'\n').count())
}

fn draw(progress: Progress) -> std::io::Result<()> {
    let bar = "#".repeat((progress.fraction() * BAR_WIDTH as f32) as usize);
    write!(stderr(), "\r[{bar:BAR_WIDTH$}] {}/{}", progress.done, progress.total)
}

//! Starts a game on a small boot pack, and fetches its other packs when it asks for them.
//!
//! `rpack cook --lazy` splits a game into packs and writes their [`Catalog`]. [`Packs`] opens such
//! a build through a [`Transport`], checks each pack's size and hash, and mounts it in one layer of
//! the game's [`Vfs`](lysa_vfs::Vfs). The same code runs on an eager build, or on loose files,
//! where every pack is ready at once.
//!
//! ```
//! use lysa_lazy_packs::Packs;
//! use lysa_vfs::{MemorySource, Vfs};
//!
//! struct Game {
//!     vfs: Vfs,
//!     story: String,
//! }
//!
//! // A shipped game would say `Packs::open_folder("build")?`, or `Packs::open(transport)?`.
//! let mut packs = Packs::eager(MemorySource::from_files([("castle/story.txt", "Once")])?);
//! let mut game = Game { vfs: Vfs::new(packs.source()), story: String::new() };
//!
//! packs.request("castle", |game: &mut Game, status| match status.error() {
//!     None => game.story = game.vfs.read_to_string("castle/story.txt").unwrap_or_default(),
//!     Some(error) => game.story = error.to_string(),
//! })?;
//! assert_eq!(game.story, "");
//! packs.update(&mut game); // Once a frame.
//! assert_eq!(game.story, "Once");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Transport | Reaches | Needs |
//! |---|---|---|
//! | [`FolderTransport`] | a folder on disk | |
//! | `HttpTransport` | a web server | the feature `http`, or `https` |
//! | `PageTransport` | a web page's build, in separate files or inside the page | the target `wasm32-unknown-unknown`, and [`JAVASCRIPT_MODULE`] in the page |
//!
//! Compressed packs need the feature `zstd`, which is on by default. [`Packs::open_keeping`] keeps
//! downloads on disk between runs, and the feature `update` adds `Updater`, which brings an
//! installed build up to date.

mod catalog;
mod download;
mod error;
mod fetcher;
mod mounts;
mod packs;
mod status;
mod store;
mod transport;
#[cfg(feature = "update")]
mod update;

pub use catalog::{Catalog, CatalogError, CatalogErrorKind, PackInfo};
pub use error::Error;
pub use packs::Packs;
pub use status::Status;
pub use transport::*;
#[cfg(feature = "update")]
pub use update::{UpdateError, UpdateProgress, Updated, Updater};

/// The pack that is mounted before a game starts.
pub const BOOT: &str = "boot";

/// The pack of every file that the manifest gives to no other.
pub const GAME: &str = "game";

/// The name of an eager build's one pack.
pub const EAGER_FILE_NAME: &str = "game.rpack";

/// The text of `lysa-packs.js`: this crate's API for a game in JavaScript, and the page's side of
/// `PageTransport` for a game in Rust.
pub const JAVASCRIPT_MODULE: &str = include_str!("../web/lysa-packs.js");

/// The decoder that [`JAVASCRIPT_MODULE`] loads for a compressed pack, and only then. A compressed
/// build holds it under [`WASM_READER_FILE_NAME`]. A game in Rust does not use it.
pub const WASM_READER: &[u8] = include_bytes!("../web/lysa-packs.wasm");

/// The name of [`WASM_READER`] beside a build's packs, or in its page.
pub const WASM_READER_FILE_NAME: &str = "lysa-packs.wasm";

//! Background loading, caching and hot reload over a [`Vfs`], for any asset type.
//!
//! | Type | Job |
//! |---|---|
//! | [`Loader`] | Reads and decodes on worker threads, or a few jobs a frame where there are no threads |
//! | [`Cache`] | Keeps one shared value for each name, type and set of options |
//! | [`Watcher`] | Reports the names whose loose files changed |
//! | [`Reloader`] | Decodes changed files again and swaps the results into [`Live`] handles |
//!
//! # Decoders
//!
//! A decoder is a function from a file's [`Bytes`] to a `Result`, or, if it needs side files, from a `&Vfs` and a
//! name. The `Vfs` that the cache and the reloader pass in records every name that is asked of it, found or not, so
//! a change to a side file reaches the assets that used it. A decoder's panic fails only its own load.
//!
//! ```
//! use lysa_loader::Loader;
//! use lysa_vfs::{MemorySource, Vfs};
//!
//! let files = MemorySource::from_files([("text/intro.txt", "Once upon a time")])?;
//! let loader = Loader::new(Vfs::new(files), 0);
//! let upper = loader.load("text/intro.txt", |bytes| str::from_utf8(&bytes).map(str::to_uppercase));
//! assert_eq!(upper.wait()?, "ONCE UPON A TIME");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod cache;
mod decode;
mod error;
mod handle;
mod live;
mod loader;
mod pool;
mod progress;
mod reloader;
mod sync;
mod tracked;
mod watcher;

pub use cache::Cache;
pub use error::{BoxError, Error, ErrorKind, Result};
pub use handle::Handle;
pub use live::Live;
pub use loader::Loader;
#[doc(no_inline)]
pub use lysa_vfs::{Bytes, Vfs};
pub use progress::Progress;
pub use reloader::{ReloadReport, Reloader, WatchId};
pub use watcher::Watcher;

//! The ways in which a build's files reach a game.

mod background;
mod contract;
mod folder;
#[cfg(feature = "http")]
pub(crate) mod http;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod page;

pub use background::in_background;
pub use contract::Transport;
pub use folder::FolderTransport;
#[cfg(feature = "http")]
pub use http::HttpTransport;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use page::PageTransport;

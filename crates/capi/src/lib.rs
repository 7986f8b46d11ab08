//! The layered file system and the `.assets` model reader, for C and C++. The README says how to
//! build and link it, and `include/lysa_assets.h` is generated from these items.

#![allow(unsafe_code, reason = "every function is exported under a fixed name, for C to call")]

mod arguments;
mod files;
mod model;
mod owner;
mod status;

pub use files::*;
pub use model::*;
pub use owner::LysaOwner;
pub use status::{LysaStatus, lysa_last_error, lysa_version};

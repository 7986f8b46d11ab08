//! Writing a framed pack, in two passes so that the directory can lie at the front.
//!
//! The first finds each file's `regions`, `cuts` them to the size of frames and hashes the cuts.
//! From the hashes alone, the `layout` settles which frames there will be. The second pass reads
//! each frame's cuts again, and compresses them.

mod cuts;
mod layout;
mod regions;
mod write;

pub(super) use write::write;

//! The contracts of the two compressed kinds of `.rpack`. Their files have suffixes of their own, so
//! that a port can leave them out.

mod filters;
pub mod framed;
pub mod later;
mod zstandard;

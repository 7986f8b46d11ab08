//! KTX 2.0. The `ktx2` crate gives the records and the data format descriptors. Its `Reader` is not
//! used, since it trusts sizes and panics on some descriptors.

#[cfg(feature = "inflate")]
mod inflate;
mod read;
mod source_size;
#[cfg(feature = "std")]
mod write;

pub(crate) use read::read;
#[cfg(feature = "std")]
pub(crate) use write::write;

//! The table and the containers, against the `ktx2` and `dds` crates.

mod dds_files;
mod ktx2_files;
mod support;
mod table;

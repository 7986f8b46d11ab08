//! A zip: its directory, names, inflation and checksums.

#![no_main]

lysa_fuzz::target!(|data: &[u8]| lysa_fuzz::read_archive(data));

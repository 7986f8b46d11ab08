//! A zip: its directory, names, inflation and checksums.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lysa_fuzz::read_archive(data));

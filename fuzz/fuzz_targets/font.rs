//! TTF and OTF fonts, to a bitmap and to a distance field.

#![no_main]

use lysa_decode::Vfs;
use lysa_decode::font::{Font, FontOptions};
use lysa_fuzz::{bytes, ok};
use lysa_vfs::MemorySource;

lysa_fuzz::target!(|data: &[u8]| {
    let vfs = Vfs::new(MemorySource::from_files([("font", bytes(data))]).unwrap());
    let options = FontOptions::default().size(4.0).characters("AIOVp é".chars());
    ok(Font::load(&vfs, "font", &options));
    ok(Font::load(&vfs, "font", &options.distance_range(2)));
});

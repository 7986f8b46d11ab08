//! Aseprite files, with their frames composited.

#![no_main]

use lysa_decode::aseprite::Aseprite;
use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| drop(ok(Aseprite::decode(data, &Default::default()))));

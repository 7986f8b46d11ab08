//! MOD, S3M, XM and IT modules.

#![no_main]

use lysa_decode::tracker::Module;
use lysa_fuzz::{bytes, ok};

lysa_fuzz::target!(|data: &[u8]| drop(ok(Module::decode(bytes(data)))));

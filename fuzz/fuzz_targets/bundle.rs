//! The meta files of `.asset` bundles, in XML and JSON, and zipped bundles.

#![no_main]

use lysa_decode::bundle::Bundle;
use lysa_decode::links;
use lysa_fuzz::{bytes, ok};
use lysa_vfs::{MemorySource, Vfs};

lysa_fuzz::target!(|data: &[u8]| {
    for name in ["b.asset/object.asset", "b.asset/material.asset", "b.zip"] {
        ok(links::scan(name, &bytes(data)));
        let files =
            MemorySource::from_files([(name, bytes(data)), ("b.asset/mesh.usdc", bytes(b"mesh"))]);
        ok(Bundle::load(&Vfs::new(files.unwrap()), name, &Default::default()));
    }
});

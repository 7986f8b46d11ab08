//! An `.rpack`: its three readers must agree, and what they read must survive a round trip.

#![no_main]

use std::io::Cursor;

use lysa_fuzz::{ok, read_archive};
use lysa_rpack::{Index, Layout, Pack};

lysa_fuzz::target!(|data: &[u8]| {
    read_archive(data);
    let readers =
        (ok(Pack::parse(data)), ok(Index::parse(data)), ok(Index::read(Cursor::new(data))));
    let (Some(pack), Some(index), Some(streamed)) = readers else {
        return assert!(matches!(readers, (None, None, None)), "the readers disagree");
    };
    assert!(pack.entries().map(|(entry, _)| entry).eq(index.entries()));
    assert!(index.entries().eq(streamed.entries()));

    let files: Vec<_> = pack.entries().map(|(entry, content)| (entry.path, content)).collect();
    if let Some(again) = ok(lysa_rpack::to_vec(&files, Layout::Checked)) {
        let again = Pack::parse(&again).unwrap();
        assert!(again.entries().map(|(entry, content)| (entry.path, content)).eq(files));
    }
});

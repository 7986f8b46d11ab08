//! Packs past 4 GiB, in files that are mostly holes. Only Unix makes those without being asked.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use lysa_pack::{Archive, Format, PackBuilder};

use crate::folder;

/// Leaves a hole for each write of nothing but zeros.
struct Sparse(File);

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        static ZEROS: [u8; 1 << 18] = [0; 1 << 18];
        match ZEROS.starts_with(bytes) {
            true => self.0.seek_relative(bytes.len() as i64).map(|()| bytes.len()),
            false => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Sparse {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn an_entry_and_an_offset_over_4_gib_read_back() {
    const LEN: u64 = (4 << 30) + 3;
    let root = folder(&[]);
    let [input, output] = ["huge", "out"].map(|name| root.path().join(name));
    let mut huge = File::create(&input).unwrap();
    huge.seek(SeekFrom::Start(LEN - 3)).and_then(|_| huge.write_all(b"end")).unwrap();

    let mut builder = PackBuilder::new();
    builder.add_file("huge", input).add_bytes("last", "after").format(Format::ReferenceRpack);
    let report = builder.write_to(Sparse(File::create(&output).unwrap())).unwrap();
    assert_eq!(report.len, 558 + LEN + 5);

    let archive = Archive::open(output).unwrap();
    let places: Vec<_> = archive.entries().iter().map(|entry| (entry.offset, entry.len)).collect();
    assert_eq!(places, [(Some(558), LEN), (Some(558 + LEN), 5)]);
    assert_eq!(archive.vfs().read("last").unwrap(), "after");
    let (mut stream, mut tail) = (archive.vfs().open("huge").unwrap(), Vec::new());
    stream.seek(SeekFrom::End(-4)).and_then(|_| stream.read_to_end(&mut tail)).unwrap();
    assert_eq!(tail, b"\0end");
}

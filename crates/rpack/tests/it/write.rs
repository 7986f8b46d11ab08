use std::io::{self, Cursor, Seek, SeekFrom, Write};

use lysa_rpack::{Layout, Pack, Writer, to_vec};

use crate::{HEADER, RECORD, read, sample};

#[test]
fn the_reference_layout_is_the_reference_builders() {
    for name in ["basic.rpack", "duplicates.rpack"] {
        assert_eq!(to_vec(&read(&sample(name)).unwrap(), Layout::Reference).unwrap(), sample(name));
    }
}

#[test]
fn the_checksum_block_keeps_its_bytes() {
    let bytes = to_vec(&[("a", "123456789")], Layout::Checked).unwrap();
    let hex: String = bytes[HEADER + RECORD..].iter().map(|byte| format!("{byte:02x}")).collect();
    // Worked out with Python's struct and zlib.crc32.
    let expected = [
        "4c59504b53554d530100000059010000000000003858b612f26207c009dc4af2",
        "deaaa85a2639f4cb",
        "00000000000000000000",
        "313233343536373839",
    ];
    assert_eq!(hex, expected.concat());
}

#[test]
fn random_packs_round_trip() {
    let mut rng = fastrand::Rng::with_seed(2);
    for count in [0, 1, 2, 7, 255, 256, 257, 600] {
        let files: Vec<(String, Vec<u8>)> = (0..count)
            .map(|_| {
                let path = (0..rng.usize(1..=63)).map(|_| rng.char('\u{1}'..)).collect();
                (path, (0..rng.usize(..40)).map(|_| rng.u8(..)).collect())
            })
            .collect();
        assert_eq!(read(&to_vec(&files, Layout::Reference).unwrap()).unwrap(), files);
        let checked = to_vec(&files, Layout::Checked).unwrap();
        assert_eq!(read(&checked).unwrap(), files);
        for (entry, data) in Pack::parse(&checked).unwrap().entries() {
            assert_eq!((entry.offset % 16, entry.crc32), (0, Some(crc32fast::hash(data))));
        }
    }
}

#[test]
fn a_path_holds_255_bytes() {
    let write = |path: &str| to_vec(&[(path, "")], Layout::Reference);
    assert!(write(&"x".repeat(255)).is_ok());
    assert!(
        [&"x".repeat(256), &"é".repeat(128), "", "a\0b"].iter().all(|path| write(path).is_err())
    );
}

#[test]
fn misuse_is_an_error() {
    let mut writer = Writer::new(Cursor::new(Vec::new()), 1, Layout::Checked).unwrap();
    assert!(writer.write_all(b"no entry yet").is_err());
    assert!(writer.share_entry("a", 0).is_err());
    writer.start_entry("a").unwrap();
    assert!(writer.start_entry("one too many").is_err());
    assert!(Writer::new(Cursor::new(Vec::new()), 1, Layout::Checked).unwrap().finish().is_err());
}

/// Keeps the directory and forgets the data.
struct DirectoryOnly(Cursor<Vec<u8>>);

impl Write for DirectoryOnly {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.position() < (HEADER + 2 * RECORD) as u64 {
            return self.0.write(bytes);
        }
        self.0.seek_relative(bytes.len() as i64).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for DirectoryOnly {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn sizes_and_offsets_pass_4_gib() {
    let mut writer = Writer::new(DirectoryOnly(Cursor::default()), 2, Layout::Reference).unwrap();
    writer.start_entry("huge").unwrap();
    let mebibyte = vec![0; 1 << 20];
    (0..5 << 10).for_each(|_| writer.write_all(&mebibyte).unwrap());
    writer.start_entry("after").unwrap();
    let expected = crate::plain(&[("huge", 558, 5 << 30), ("after", 558 + (5 << 30), 0)], b"");
    assert_eq!(writer.finish().unwrap().0.into_inner(), expected);
}

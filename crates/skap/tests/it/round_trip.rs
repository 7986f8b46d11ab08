use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use skap::{Index, Kind, Pack, Reader, SampleFormat, WriteError, Writer};

use crate::{every_kind, finish, options, writer};

const KINDS: [Kind; 5] = [Kind::Image, Kind::Sound, Kind::Music, Kind::Model, Kind::Shader];

#[test]
fn random_packs_read_back_at_every_alignment() {
    for seed in 0..48 {
        let mut random = fastrand::Rng::with_seed(seed);
        let assets: Vec<(Kind, String, Vec<u8>)> = (0..random.usize(..8))
            .map(|n| {
                let name =
                    format!("{}{n}.{}", "é/".repeat(random.usize(..100)), ["mp3", "bin"][n % 2]);
                (
                    KINDS[random.usize(..5)],
                    name,
                    (0..4 * random.usize(..9)).map(|_| random.u8(..)).collect(),
                )
            })
            .collect();
        let mut writer = writer(
            &assets.iter().map(|(kind, name, _)| (*kind, name.as_str())).collect::<Vec<_>>(),
        );
        for (kind, name, blob) in &assets {
            match kind {
                Kind::Image => writer.write_image(name, 1, blob.len() as u32 / 4, blob),
                Kind::Sound => writer.write_sound(name, 44100, 1, SampleFormat::F32, blob),
                _ => writer.write_bytes(name, blob),
            }
            .unwrap();
        }
        let bytes = finish(writer);

        let shift = seed as usize % 16;
        let shifted = [&vec![0; shift][..], &bytes].concat();
        let pack = Pack::parse(&shifted[shift..]).unwrap();
        let index = Index::new(&pack).unwrap();
        let mut reader = Reader::new(Cursor::new(&bytes)).unwrap();
        assert_eq!(index.entries().len(), assets.len());
        for (kind, name, blob) in &assets {
            let entry = index.find(*kind, name).unwrap();
            assert_eq!(pack.find(*kind, name), Some(entry));
            assert_eq!(pack.blob(&entry).unwrap(), blob);
            assert_eq!(reader.read(*kind, name).unwrap(), Some((entry, blob.clone())));
        }
    }
}

#[test]
fn the_index_block_is_where_the_docs_say() {
    let bytes = every_kind();
    assert_eq!(bytes[..16], *b"SKAP\x01\0\0\0\xa5\x47\x4a\x20\x2f\0\0\0");
    let block = &bytes[32 + 3 * 544..];
    assert_eq!(block[..16], *b"SKAPINDX\x01\0\0\0\x03\0\0\0");
    assert_eq!(block[16..24], (bytes.len() as u64).to_le_bytes());
    let kinds: Vec<u8> = block[32..].chunks(544).take(3).map(|record| record[512]).collect();
    assert_eq!(kinds, [3, 1, 2]);
    assert_eq!(
        bytes[32 + 3 * 544 + 32 + 3 * 544..],
        *b"rgbaRGBAllrrLLRRmusic\0\0\0\0\0\0\0\0\0\0\0model\0\0\0\0\0\0\0\0\0\0\0shader"
    );
}

#[test]
fn pixels_that_spell_the_blocks_magic_are_pixels() {
    let mut writer = writer(&[(Kind::Image, "a")]);
    let pixels = b"SKAPINDX".repeat(8);
    writer.write_image("a", 4, 4, &pixels).unwrap();
    let bytes = finish(writer);
    assert_eq!(bytes.len(), 32 + 544 + pixels.len());
    assert_eq!(Pack::parse(&bytes).unwrap().records().count(), 1);
}

struct Counted<'a>(Cursor<Vec<u8>>, &'a Cell<usize>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1.set(self.1.get() + count))
    }
}

impl Seek for Counted<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_stream_gives_blobs_only_on_request() {
    let mut writer = writer(&[(Kind::Model, "large"), (Kind::Model, "small")]);
    writer.write_bytes("large", &vec![7; 1 << 20]).unwrap();
    writer.write_bytes("small", b"tiny").unwrap();
    let bytes_read = Cell::new(0);
    let mut reader = Reader::new(Counted(Cursor::new(finish(writer)), &bytes_read)).unwrap();
    assert!(bytes_read.take() <= 16 << 10);
    assert_eq!(reader.read(Kind::Model, "small").unwrap().unwrap().1, b"tiny");
    assert_eq!(bytes_read.get(), 4);
    assert_eq!(reader.read(Kind::Shader, "small").unwrap(), None);
}

#[test]
fn names_are_checked_before_anything_is_written() {
    let start = |names: &[&str]| {
        Writer::new(Cursor::new(vec![]), names.iter().map(|&n| (Kind::Model, n)), &options())
    };
    assert!(start(&[&"n".repeat(511)]).is_ok());
    assert!(matches!(start(&[&"é".repeat(256)]), Err(WriteError::NameTooLong(_))));
    assert!(matches!(start(&[""]), Err(WriteError::BadName(_))));
    assert!(matches!(start(&["a\0b"]), Err(WriteError::BadName(_))));
    assert!(matches!(start(&["a", "a"]), Err(WriteError::Duplicate(_))));
}

#[test]
fn misuse_of_the_writer_is_an_error() {
    let mut writer = writer(&[(Kind::Image, "i"), (Kind::Sound, "s")]);
    assert!(matches!(writer.write_bytes("i", b""), Err(WriteError::Undeclared(_))));
    assert!(matches!(writer.write_image("i", 2, 1, b"rgba"), Err(WriteError::Shape(_))));
    assert!(matches!(
        writer.write_sound("s", 8000, 2, SampleFormat::I16, b"ll"),
        Err(WriteError::Shape(_))
    ));
    assert!(matches!(
        writer.write_sound("s", 8000, 0, SampleFormat::I16, b""),
        Err(WriteError::Shape(_))
    ));
    writer.write_image("i", 1, 1, b"rgba").unwrap();
    assert!(matches!(writer.write_image("i", 1, 1, b"rgba"), Err(WriteError::Duplicate(_))));
    assert!(matches!(writer.finish(), Err(WriteError::Unwritten(name)) if name == "s"));
}

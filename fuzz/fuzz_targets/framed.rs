//! A compressed pack. Hashes would stop nearly every input at the door, so it is also taken as the
//! listing of a framed pack whose hashes are right.

#![no_main]

use lysa_fuzz::{ok, read_archive};
use lysa_rpack::framed::{self, Directory, HEADER_LEN, Plan, Reader};
use lysa_rpack::later;

/// Every frame is stored as this: 100 bytes as they are.
const FRAME: [u8; 101] = [0; 101];

lysa_fuzz::target!(|data: &[u8]| {
    read_framed(data);
    for entry in ok(later::Directory::parse(data)).iter().flat_map(later::Directory::entries) {
        if entry.size < 1 << 24 {
            ok(entry.decode(&data[entry.offset as usize..][..entry.stored_size as usize]));
        }
    }
    if let Some((&frame_count, listing)) = data.split_first() {
        let pack = pack_with(frame_count.into(), listing);
        read_framed(&pack);
        read_archive(&pack);
    }
});

fn pack_with(frame_count: usize, listing: &[u8]) -> Vec<u8> {
    let stored = lysa_frames::zstd::compress(listing);
    let record = [&101_u32.to_le_bytes()[..], &lysa_frames::hash(&FRAME).to_le_bytes()].concat();
    let len = HEADER_LEN + stored.len() + frame_count * (record.len() + FRAME.len()) + 8;
    let mut pack = [&framed::MAGIC[..], &2_u32.to_le_bytes(), &(len as u64).to_le_bytes()].concat();
    pack.extend(
        [frame_count, stored.len(), listing.len()].map(|n| (n as u32).to_le_bytes()).concat(),
    );
    pack.extend([stored, record.repeat(frame_count)].concat());
    pack.extend(lysa_frames::hash(&pack).to_le_bytes());
    [pack, FRAME.repeat(frame_count)].concat()
}

fn read_framed(pack: &[u8]) {
    let Some(directory) = ok(Directory::parse(pack)) else { return };
    let mut reader = Reader::new();
    ok(reader.verify(pack, &directory));
    assert_eq!(Plan::new(Some(&directory), &directory).missing_len(), 0);
    assert!(
        directory.shares().iter().map(|share| share.stored_len).sum::<u64>()
            <= directory.header().pack_len()
    );
    for file in directory.files().filter(|file| file.len() < 1 << 24) {
        assert_eq!(directory.find(file.path()).map(|found| found.number()), Some(file.number()));
        let Some(whole) = ok(reader.read(pack, file)) else { continue };
        let (offset, mut part) = (whole.len() / 3, vec![0; whole.len() / 2]);
        assert_eq!(reader.read_at(pack, file, offset as u64, &mut part), Ok(part.len()));
        assert!(whole[offset..].starts_with(&part));
    }
}

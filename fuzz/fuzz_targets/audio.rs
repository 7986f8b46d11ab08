//! Audio files, as a sound and as looping, resampled music.

#![no_main]

use std::time::Duration;

use lysa_decode::audio::{Music, Sound, SoundOptions, StreamOptions};
use lysa_fuzz::ok;
use lysa_vfs::Bytes;

lysa_fuzz::target!(|data: &[u8]| {
    let mut file = data.to_vec();
    seal_ogg_pages(&mut file);
    let file = Bytes::from(file);
    ok(Sound::decode(file.clone(), &SoundOptions::default().channels(2)));
    let Some(music) = ok(Music::decode(file)) else { return };
    let options = StreamOptions::default().looping(true).sample_rate(8_000);
    let Some(mut stream) = ok(music.stream(&options)) else { return };
    ok(stream.seek(Duration::from_millis(100)));
    ok(stream.read(&mut [0.0; 4096]));
});

/// Sets each page's checksum, which would otherwise keep every change from the codecs.
fn seal_ogg_pages(mut rest: &mut [u8]) -> Option<()> {
    const OGG: crc::Algorithm<u32> = crc::Algorithm { xorout: 0, ..crc::CRC_32_CKSUM };
    const CHECKSUM: crc::Crc<u32> = crc::Crc::<u32>::new(&OGG);
    while rest.starts_with(b"OggS") {
        let segments = rest.get(27..27 + usize::from(*rest.get(26)?))?;
        let length = 27 + segments.iter().map(|&size| 1 + usize::from(size)).sum::<usize>();
        let page;
        (page, rest) = rest.split_at_mut_checked(length)?;
        page[22..26].fill(0);
        let checksum = CHECKSUM.checksum(page);
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
    }
    Some(())
}

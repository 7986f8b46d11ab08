//! One frame. The input is decoded as it is and as the filtered data of each filter, and it must
//! survive a round trip as content.

#![no_main]

use lysa_frames::{Content, Decoder, MAX_LEN};
use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| {
    let Some((&[code, low, high], rest)) = data.split_first_chunk() else { return };
    let (mut decoder, mut content) =
        (Decoder::new(), vec![0; u16::from_le_bytes([low, high]).into()]);
    ok(decoder.decode(&[&[code], rest].concat(), &mut content));
    ok(decoder.decode(&[&[code], &lysa_frames::zstd::compress(rest)[..]].concat(), &mut content));
    // Streams always go through the small decoder.
    let mut stream = std::io::Read::take(lysa_frames::zstd::Stream::new(rest), 1 << 20);
    ok(std::io::copy(&mut stream, &mut std::io::sink()));

    let original = &rest[..rest.len().min(MAX_LEN)];
    let stored =
        lysa_frames::encode(original, Content::ALL[usize::from(code) % Content::ALL.len()]);
    content.resize(original.len(), 0);
    decoder.decode(&stored, &mut content).unwrap();
    assert!(content == original);
    // The encoder hides a filter that fails by storing the frame as it is, which never pays here.
    let plain = lysa_frames::zstd::compress(original).len();
    assert!(stored[0] != 0 || 2 * plain >= original.len(), "a filter did not round-trip");
});

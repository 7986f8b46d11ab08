//! KTX2 and DDS files, with their blocks decoded, and a round trip through both containers.
//! The first bytes also serve as BC6H blocks, and as floats to encode.

#![no_main]

use bcn_encode::{HdrDecoder, HdrEncoder, Quality, Texture, TextureFormat};
use lysa_fuzz::{bytes, ok};

lysa_fuzz::target!(|data: &[u8]| {
    bc6h(data);
    ok(lysa_decode::texture::Texture::decode(bytes(data), &Default::default()));
    let Some(texture) = ok(Texture::parse(data)) else { return };
    (0..texture.levels().len()).for_each(|level| drop(ok(texture.decode_level(level))));
    ok(lysa_texture_decode::level_rgba8(&texture, 0));
    ok(lysa_texture_decode::level_floats(&texture, 0));

    let (mut ktx2, mut dds) = (Vec::new(), Vec::new());
    let written = [
        ok(texture.write_ktx2(&mut ktx2)).map(|()| ktx2),
        ok(texture.write_dds(&mut dds)).map(|()| dds),
    ];
    for file in written.into_iter().flatten() {
        assert!(Texture::parse(&file).unwrap().levels().eq(texture.levels()));
    }
});

fn bc6h(data: &[u8]) {
    let Some(head) = data.first_chunk::<192>() else { return };
    for format in [TextureFormat::BC6H, TextureFormat::BC6H_SIGNED] {
        let decoder = HdrDecoder::of(format).unwrap();
        decoder.decode(head, 13, 11).unwrap();
        decoder.decode_rgba16f_into(head, 13, 11, &mut [0; 13 * 11 * 8]).unwrap();
    }
    let rgb: Vec<_> = head.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
    let block = HdrEncoder::new(Quality::Fast).encode(&rgb, 4, 4).unwrap();
    let decoded = HdrDecoder::new().decode(&block, 4, 4).unwrap();
    assert!(decoded.iter().all(|value| (0.0..=65504.0).contains(value)));
}

//! KTX2 and DDS files, with their blocks decoded, and a round trip through both containers.

#![no_main]

use bcn_encode::Texture;
use lysa_fuzz::{bytes, ok};

lysa_fuzz::target!(|data: &[u8]| {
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

use lysa_pixels::{Kind, Reader, decode};
use lysa_texture_format::{Meaning, Shape, Texture, TextureFormat};

use crate::{assert_robust, pixels};

fn texel(format: TextureFormat, stored: &[u8]) -> Texture<'_> {
    Texture::new(format, Shape::flat(1, 1), [stored]).unwrap()
}

fn ktx2(texture: &Texture<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    texture.write_ktx2(&mut file).unwrap();
    file
}

#[test]
fn plain_and_bcn_textures_are_images() {
    let bc5 = [[9, 9, 0, 0, 0, 0, 0, 0], [7, 7, 0, 0, 0, 0, 0, 0]].concat();
    for (format, stored, wanted) in [
        (TextureFormat::RGB8_SRGB, &[1, 2, 3][..], [1, 2, 3, 255]),
        (TextureFormat::BGRA8, &[1, 2, 3, 4], [3, 2, 1, 4]),
        (TextureFormat::RG16, &[1, 1, 2, 2], [1, 2, 0, 255]),
        (TextureFormat::BC5, &bc5, [9, 7, 0, 255]),
    ] {
        let (texture, mut dds) = (texel(format, stored), Vec::new());
        let files = [Some(ktx2(&texture)), texture.write_dds(&mut dds).ok().map(|()| dds)];
        for file in files.into_iter().flatten() {
            assert_eq!(pixels(&file), [wanted], "{format}");
            assert_eq!(Reader::new(&file).unwrap().info().two_channels, wanted[2] == 0);
            assert_robust(&file, 0);
        }
    }
}

#[test]
fn a_swizzle_is_applied_and_premultiplying_undone() {
    let (mut grey, mut premultiplied) = (Meaning::default(), Meaning::default());
    (grey.swizzle, premultiplied.premultiplied) = (*b"rrrg", true);
    assert_eq!(
        pixels(&ktx2(&texel(TextureFormat::RG8, &[5, 6]).with_meaning(grey))),
        [[5, 5, 5, 6]]
    );
    let dimmed = texel(TextureFormat::RGBA8, &[51, 10, 0, 51]).with_meaning(premultiplied);
    assert_eq!(pixels(&ktx2(&dimmed)), [[255, 50, 0, 51]]);
}

#[test]
fn a_sound_texture_that_is_no_image_is_not_called_damaged() {
    let cube = Shape { cube: true, ..Shape::flat(1, 1) };
    for (texture, what) in [
        (texel(TextureFormat::BC6H, &[0; 16]), "pixels in BC6H"),
        (
            Texture::new(TextureFormat::R8, cube, [&[0; 6][..]]).unwrap(),
            "a cube map, an array or a volume",
        ),
    ] {
        let wanted = lysa_pixels::Error::Unsupported { kind: Kind::Ktx2, what: what.into() };
        assert_eq!(decode(&ktx2(&texture)), Err(wanted));
    }
}

use dds::DataRegion;
use lysa_texture_format::{Shape, Texture, TextureFormat};

use crate::support::*;

fn file(texture: &Texture<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    texture.write_dds(&mut file).unwrap();
    file
}

/// One level under the old header. `pixel_format` is flags, code, bits and the four masks.
fn masked(width: u32, height: u32, pixel_format: [u32; 7], pixels: &[u8]) -> Vec<u8> {
    let head = patched(&[&b"DDS "[..], &[0; 124]].concat(), 4, &[124, 0x1007, height, width]);
    [&patched(&patched(&head, 76, &[32]), 80, &pixel_format), pixels].concat()
}

fn top(file: &[u8]) -> (TextureFormat, Vec<u8>) {
    let texture = Texture::parse(file).unwrap();
    (texture.format(), texture.into_levels().remove(0).into())
}

#[test]
fn every_format_and_shape_reads_back_here_and_in_the_dds_crate() {
    for format in (0..256).filter_map(TextureFormat::from_dxgi) {
        for shape in SHAPES {
            let texture = texture(format, shape);
            let file = file(&texture);
            assert_eq!(Texture::parse(&file).unwrap(), texture);

            let mut rest = &file[..];
            let header = dds::header::Header::read(&mut rest, &Default::default()).unwrap();
            assert_eq!((header.width(), header.is_srgb()), (shape.width, format.is_srgb()));
            assert_eq!((header.is_cube_map(), header.depth()), (shape.cube, shape.depth));
            let layout = dds::DataLayout::from_header(&header).unwrap();
            assert_eq!(layout.data_len(), rest.len() as u64, "{format}");
            if let Some(array) = layout.texture_array() {
                let surface = array.get(1).unwrap().get(1).unwrap();
                let (at, length) = (surface.data_offset() as usize, surface.data_len() as usize);
                let ours = texture.levels().nth(1).unwrap();
                assert_eq!(rest[at..][..length], ours[length..][..length]);
            }
        }
    }
}

#[test]
fn channel_masks_give_a_gpu_format_or_rgba8() {
    use TextureFormat as F;
    let (low, middle, high, top_byte) = (0xff, 0xff00, 0xff_0000, 0xff00_0000);
    for (pixel_format, pixel, format, expected) in [
        ([0x41, 0, 32, low, middle, high, top_byte], &[1, 2, 3, 4][..], F::RGBA8, [1, 2, 3, 4]),
        ([0x41, 0, 32, high, middle, low, top_byte], &[1, 2, 3, 4], F::BGRA8, [1, 2, 3, 4]),
        ([0x40, 0, 32, high, middle, low, top_byte], &[1, 2, 3, 4], F::RGBA8, [3, 2, 1, 255]),
        ([0x40, 0, 24, high, middle, low, 0], &[1, 2, 3], F::RGBA8, [3, 2, 1, 255]),
        ([0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], &[0x10, 0xf8], F::RGBA8, [255, 0, 132, 255]),
        ([0x2_0000, 0, 8, low, 0, 0, 0], &[7], F::RGBA8, [7, 7, 7, 255]),
        ([0x40, 0, 8, low, 0, 0, 0], &[7], F::RGBA8, [7, 7, 7, 255]),
        ([0x2_0001, 0, 16, low, 0, 0, middle], &[7, 9], F::RGBA8, [7, 7, 7, 9]),
        ([0x2, 0, 8, 0, 0, 0, low], &[9], F::RGBA8, [0, 0, 0, 9]),
        // As Pillow writes grey, and grey with alpha.
        ([0x2_0000, 0, 8, top_byte, top_byte, top_byte, 0], &[7], F::RGBA8, [7, 7, 7, 255]),
        ([0x2_0001, 0, 16, low, low, low, top_byte], &[7, 9], F::RGBA8, [7, 7, 7, 9]),
    ] {
        let found = top(&masked(1, 1, pixel_format, pixel));
        assert_eq!(found, (format, expected.to_vec()), "{pixel_format:x?}");
    }
}

#[test]
fn rows_are_padded_only_if_both_pitch_and_length_say_so() {
    let grey = [0x2_0000, 0, 8, 0xff, 0, 0, 0];
    for pixels in [&[1, 2][..], &[1, 0, 0, 0, 2, 0, 0, 0]] {
        let file = patched(&masked(1, 2, grey, pixels), 20, &[4]);
        assert_eq!(top(&file).1, [1, 1, 1, 255, 2, 2, 2, 255]);
    }
}

#[test]
fn typeless_formats_and_sloppy_fields_change_nothing() {
    let texture = texture(TextureFormat::BC7, SHAPES[0]);
    let file = file(&texture);
    // Sizes, flags, pitch, depth, levels, the format's flag, TYPELESS, dimension and layers.
    let fields = [
        (4, 24),
        (76, 0),
        (8, 0),
        (20, 7),
        (24, 1),
        (28, 6),
        (80, 0),
        (128, 97),
        (132, 0),
        (140, 0),
    ];
    for (offset, value) in fields {
        assert_eq!(Texture::parse(&patched(&file, offset, &[value])).unwrap(), texture, "{offset}");
    }
    assert_eq!(Texture::parse(&[&file[..], b"trailer"].concat()).unwrap(), texture);
    for (code, format) in [(76, TextureFormat::BC3), (82, TextureFormat::BC5)] {
        assert_eq!(top(&patched(&file, 128, &[code])).0, format);
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let file = file(&texture(TextureFormat::BC7, SHAPES[0]));
    assert_withstands_damage(&file);
    assert_withstands_damage(&masked(2, 2, [0x40, 0, 24, 0xff_0000, 0xff00, 0xff, 0], &[5; 12]));
    assert_eq!(refusal(&patched(&file, 16, &[0])), "the texture has no pixels");
    assert_eq!(refusal(&patched(&file, 128, &[103])), "DXGI format 103 is not supported");
    assert!(refusal(&masked(1, 1, [0x40, 0, 8, 5, 2, 0, 0], &[0])).contains("masks"));
}

#[test]
fn black_in_bc1_without_alpha_is_not_written_as_a_hole() {
    let black = [&[0, 0, 0, 0, 255, 255, 255, 255][..]];
    let texture = Texture::new(TextureFormat::BC1_RGB, Shape::flat(4, 4), black).unwrap();
    assert!(texture.write_dds(Vec::new()).unwrap_err().to_string().contains("black texels"));
}

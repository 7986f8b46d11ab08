use bcn_encode::{ColorSpace, Decoder, Error, Format, Texture, TextureFormat};
use lysa_texture_format::Shape;

use crate::{FORMATS, noise};

fn ktx2(texture: &lysa_texture_format::Texture<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    texture.write_ktx2(&mut file).unwrap();
    file
}

fn decoded(format: TextureFormat, shape: Shape, level: &[u8]) -> Result<Vec<u8>, Error> {
    let file = ktx2(&lysa_texture_format::Texture::new(format, shape, [level]).unwrap());
    Texture::parse(&file)?.decode_level(0)
}

#[test]
fn every_format_goes_through_both_containers_and_decodes() {
    for format in FORMATS {
        let length = |level: u32| format.encoded_len(21 >> level, (10 >> level).max(1));
        let levels: Vec<_> = (0..5).map(|level| noise(length(level), level.into())).collect();
        let texture = Texture::new(format, ColorSpace::Linear, 21, 10, &levels).unwrap();
        let mut dds = Vec::new();
        texture.write_dds(&mut dds).unwrap();
        for file in [ktx2(&texture), dds] {
            let read = Texture::parse(&file).unwrap();
            assert_eq!(Format::of(read.format()), Some(format));
            assert_eq!(read.decode_level(1), Decoder::new(format).decode(&levels[1], 10, 5));
            assert_eq!(read.decode_level(5), Err(Error::NoSuchLevel { level: 5, count: 5 }));
        }
    }
    let srgb = Texture::new(Format::Bc5, ColorSpace::Srgb, 4, 4, [vec![0; 16]]);
    assert_eq!(srgb, Err(Error::NoSrgb(Format::Bc5)));
}

#[test]
fn bc1_has_alpha_only_if_a_texel_needs_it_and_is_black_there_without() {
    let hole = [0, 0, 0, 0, 255, 255, 255, 255];
    let format =
        |block| Texture::new(Format::Bc1, ColorSpace::Srgb, 1, 1, [block]).unwrap().format();
    assert_eq!(format(&hole[..]), TextureFormat::BC1_RGBA_SRGB);
    assert_eq!(format(&[0; 8]), TextureFormat::BC1_RGB_SRGB);
    assert_eq!(decoded(TextureFormat::BC1_RGBA, Shape::flat(1, 1), &hole).unwrap(), [0, 0, 0, 0]);
    assert_eq!(decoded(TextureFormat::BC1_RGB, Shape::flat(1, 1), &hole).unwrap(), [0, 0, 0, 255]);
}

#[test]
fn plain_formats_and_layers_decode_and_others_are_named() {
    let (pixel, layers) = (Shape::flat(1, 1), Shape { layers: Some(2), ..Shape::flat(1, 1) });
    assert_eq!(decoded(TextureFormat::BGR8, pixel, &[1, 2, 3]).unwrap(), [3, 2, 1, 255]);
    let reds = [[7, 7, 0, 0, 0, 0, 0, 0], [9, 9, 0, 0, 0, 0, 0, 0]].concat();
    assert_eq!(decoded(TextureFormat::BC4, layers, &reds).unwrap(), [7, 0, 0, 255, 9, 0, 0, 255]);
    let refusal = decoded(TextureFormat::BC6H, pixel, &[0; 16]).unwrap_err().to_string();
    assert_eq!(refusal, "BC6H cannot be decoded to 8-bit pixels");
}

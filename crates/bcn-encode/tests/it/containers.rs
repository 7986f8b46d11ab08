use bcn_encode::{ColorSpace, Error, Format, Texture};
use dds::DataRegion;

use crate::{FORMATS, noise};

/// A full 21x10 chain of arbitrary blocks.
fn texture(format: Format, color_space: ColorSpace) -> Result<Texture<'static>, Error> {
    let length = |level: u32| format.encoded_len(21 >> level, (10 >> level).max(1));
    let levels = (0..5).map(|level| noise(length(level), level.into()));
    Texture::new(format, color_space, 21, 10, levels)
}

fn all_textures() -> impl Iterator<Item = Texture<'static>> {
    let spaces = [ColorSpace::Linear, ColorSpace::Srgb];
    FORMATS.into_iter().flat_map(move |format| spaces.map(|space| texture(format, space))).flatten()
}

fn files(texture: &Texture<'_>) -> [Vec<u8>; 2] {
    let (mut ktx2, mut dds) = (Vec::new(), Vec::new());
    texture.write_ktx2(&mut ktx2).unwrap();
    texture.write_dds(&mut dds).unwrap();
    [ktx2, dds]
}

fn patched(file: &[u8], offset: usize, value: u32) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    file
}

/// The format's number, and whether it is sRGB, as they appear in the readers' format names.
fn name_parts(texture: &Texture<'_>) -> (String, bool) {
    let format = format!("{:?}", texture.format().unwrap()).to_uppercase();
    (format, texture.color_space() == ColorSpace::Srgb)
}

#[test]
fn the_ktx2_crate_reads_our_files() {
    let opaque = Texture::new(Format::Bc1, ColorSpace::Srgb, 21, 10, [vec![0; 144]]).unwrap();
    for texture in all_textures().chain([opaque]) {
        let [file, _] = files(&texture);
        let reader = ktx2::Reader::new(&file[..]).unwrap();
        let header = reader.header();
        let name = format!("{:?}", header.format.unwrap());
        assert_eq!((name[..3].to_owned(), name.contains("SRGB")), name_parts(&texture));
        assert_eq!((header.pixel_width, header.pixel_height), (21, 10));
        assert!(reader.levels().map(|level| level.data).eq(texture.levels()));
        assert_eq!(reader.writer(), Some("bcn-encode\0"));
        for level in reader.levels() {
            let offset = level.data.as_ptr().addr() - file.as_ptr().addr();
            assert_eq!(offset % texture.format().unwrap().block_bytes(), 0);
        }
        let (wanted, type_size) = ktx2::dfd::Basic::from_format(header.format.unwrap()).unwrap();
        assert_eq!((reader.basic_dfd(), header.type_size), (Some(&wanted), type_size), "{name}");
    }
}

#[test]
fn the_dds_crate_reads_our_files() {
    for texture in all_textures() {
        let [_, file] = files(&texture);
        let mut rest = &file[..];
        let header = dds::header::Header::read(&mut rest, &Default::default()).unwrap();
        let name = format!("{:?}", dds::Format::from_header(&header).unwrap());
        assert_eq!((name[..3].to_owned(), header.is_srgb()), name_parts(&texture));
        assert_eq!((header.width(), header.height(), header.mipmap_count().get()), (21, 10, 5));
        assert_eq!(dds::DataLayout::from_header(&header).unwrap().data_len(), rest.len() as u64);
        assert_eq!(rest, texture.levels().collect::<Vec<_>>().concat());
    }
}

#[test]
fn files_round_trip_at_any_alignment() {
    for texture in all_textures() {
        for file in files(&texture) {
            for shift in 0..16 {
                let shifted = [&vec![0; shift][..], &file].concat();
                assert_eq!(Texture::parse(&shifted[shift..]).unwrap(), texture);
            }
        }
    }
}

#[test]
fn every_truncation_is_refused() {
    for file in files(&texture(Format::Bc7, ColorSpace::Srgb).unwrap()) {
        for length in 0..file.len() {
            let error = Texture::parse(&file[..length]).unwrap_err();
            assert!(matches!(error, Error::CutOff { .. }) || length < 12, "{length}: {error}");
        }
    }
}

#[test]
fn a_changed_byte_is_refused_or_still_decodes() {
    for file in files(&texture(Format::Bc3, ColorSpace::Srgb).unwrap()) {
        for (offset, value) in (0..220).flat_map(|at| [0, 1, 2, 0x80, 0xff].map(|v| (at, v))) {
            let mut changed = file.clone();
            changed[offset] = value;
            if let Ok(texture) = Texture::parse(&changed) {
                let (width, height) = texture.size();
                assert_eq!(texture.decode_level(0).unwrap().len(), (width * height * 4) as usize);
            }
        }
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let [ktx2, dds] = files(&texture(Format::Bc7, ColorSpace::Srgb).unwrap());
    for (file, cause) in [
        (patched(&ktx2, 12, 0), "a Basis Universal texture is not supported"),
        (patched(&ktx2, 12, 143), "VkFormat 143 is not supported"),
        (patched(&ktx2, 20, 60000), "the image is 60000x10, but a side may be at most 16384"),
        (
            patched(&ktx2, 20, 30),
            "mip level 0 is damaged, or does not match the size in the header",
        ),
        (patched(&ktx2, 36, 6), "a cube map, array or volume is not supported"),
        (patched(&ktx2, 44, 3), "supercompression scheme 3 is not supported"),
        (patched(&dds, 16, 0), "the image has no pixels"),
        (patched(&dds, 28, 6), "the texture has 6 mip levels, but its size allows 1 to 5"),
        (patched(&dds, 128, 95), "DXGI format 95 is not supported"),
        (b"\x89PNG".to_vec(), "this is neither a KTX2 nor a DDS file"),
    ] {
        assert_eq!(Texture::parse(&file).unwrap_err().to_string(), cause);
    }
    assert_eq!(texture(Format::Bc5, ColorSpace::Srgb), Err(Error::NoSrgb(Format::Bc5)));
    let short = Texture::new(Format::Bc1, ColorSpace::Srgb, 8, 8, [vec![0; 8]]);
    assert_eq!(short, Err(Error::BlockLength { expected: 32, actual: 8 }));
}

#[test]
fn bc1_without_alpha_decodes_its_fourth_colour_as_black() {
    let transparent = vec![0, 0, 0, 0, 255, 255, 255, 255];
    let [file, _] =
        files(&Texture::new(Format::Bc1, ColorSpace::Linear, 1, 1, [transparent]).unwrap());
    assert_eq!(Texture::parse(&file).unwrap().decode_level(0).unwrap(), [0, 0, 0, 0]);
    let without_alpha = patched(&file, 12, 131);
    assert_eq!(Texture::parse(&without_alpha).unwrap().decode_level(0).unwrap(), [0, 0, 0, 255]);
}

#[test]
fn zstandard_levels_are_inflated_and_measured() {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    let [file, _] =
        files(&Texture::new(Format::Bc7, ColorSpace::Srgb, 2, 2, [vec![0; 16]]).unwrap());
    let rgba8_file = |pixels: &[u8]| {
        let frame = compress_to_vec(pixels, CompressionLevel::Fastest);
        let head = patched(&patched(&file[..file.len() - 16], 12, 43), 44, 2);
        [patched(&head, 88, frame.len() as u32), frame].concat()
    };
    let pixels = noise(16, 9);
    let file = rgba8_file(&pixels);
    let texture = Texture::parse(&file).unwrap();
    assert_eq!((texture.format(), texture.decode_level(0).unwrap()), (None, pixels));
    for length in [12, 20] {
        assert_eq!(Texture::parse(&rgba8_file(&vec![1; length])), Err(Error::Damaged { level: 0 }));
    }
}

//! Row pitches, with and without the header's tag.

use lysa_assets_format::{AssetsPack, ImageFormat, RowPitch, level_count, write};

use crate::{blocks, patched, write_file};

const PITCHES: [RowPitch; 3] = [RowPitch::Vulkan, RowPitch::D3d12, RowPitch::Tight];

fn one_image(width: u32, height: u32, row_pitch: RowPitch) -> write::Scene<'static> {
    let image = write::Image { name: "", width, height, level_count: level_count(width, height) };
    write::Scene { images: vec![image], row_pitch, ..Default::default() }
}

fn read_blocks(file: &[u8]) -> Vec<Vec<u8>> {
    let image = AssetsPack::parse(file).unwrap().images().next().unwrap();
    image.levels().map(|level| level.rows().collect::<Vec<_>>().concat()).collect()
}

#[test]
fn pitches_are_the_engines() {
    let pitches = |format: ImageFormat, width| {
        PITCHES.map(|rule| rule.layout(format.texture_format().unwrap(), width, 8, 0).pitch)
    };
    assert_eq!(pitches(ImageFormat::BC1, 64), [128, 256, 128]);
    assert_eq!(pitches(ImageFormat::BC4, 132), [384, 512, 264]);
    assert_eq!(pitches(ImageFormat::BC7, 68), [512, 512, 272]);
    assert_eq!(pitches(ImageFormat::RGBA16_FLOAT, 2), [256, 256, 16]);
    assert_eq!([level_count(256, 256), level_count(100, 60), level_count(512, 4)], [9, 6, 3]);
}

#[test]
fn every_format_and_pitch_reads_back_even_without_the_tag() {
    for &format in ImageFormat::KNOWN {
        for (pitch, (width, height)) in
            PITCHES.into_iter().flat_map(|p| [(p, (132, 20)), (p, (8, 8))])
        {
            let scene = one_image(width, height, pitch);
            let (file, expected) = (write_file(&scene, format), blocks(&scene.images[0], format));
            assert_eq!(read_blocks(&file), expected, "{format} {pitch:?}");
            assert_eq!(read_blocks(&patched(&file, 36, &[0; 4])), expected, "{format} {pitch:?}");

            let pack = AssetsPack::parse(&file).unwrap();
            let image = pack.images().next().unwrap();
            assert!(image.levels().all(|level| level.offset() % 512 == 0));
            assert_eq!(image.data(), pack.image_data());
        }
    }
}

#[test]
fn overstated_mip_sizes_leave_the_room_between_levels_to_decide() {
    for pitch in [RowPitch::Vulkan, RowPitch::Tight] {
        let scene = one_image(64, 64, pitch);
        let mut file = patched(&write_file(&scene, ImageFormat::BC7), 36, &[0; 4]);
        for level in 0..7 {
            let uncompressed = (64_u64 >> level).pow(2) * 4;
            file = patched(&file, 48 + 96 + 16 * level + 8, &uncompressed.to_le_bytes());
        }
        assert_eq!(read_blocks(&file), blocks(&scene.images[0], ImageFormat::BC7));
    }
}

#[test]
fn an_unknown_format_keeps_its_code_and_bytes() {
    let file = patched(crate::samples::NARROW, 112, &[21]);
    let image = AssetsPack::parse(&file).unwrap().images().next().unwrap();
    assert_eq!(image.format().to_string(), "format 21");
    assert_eq!((image.levels().count(), image.data().len()), (0, 1024));
}

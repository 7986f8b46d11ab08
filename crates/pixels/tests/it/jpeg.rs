use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use lysa_pixels::{Error, Flaw, Kind, Reader, decode};

use crate::{assert_robust, pixels};

const WIDTH: usize = 19;
const HEIGHT: usize = 37;

type Setup = fn(&mut Encoder<&mut Vec<u8>>);

fn wanted(color_type: ColorType) -> impl Iterator<Item = [u8; 3]> {
    let ramp = (0..HEIGHT as u8).flat_map(|y| (0..WIDTH as u8).map(move |x| [50 + 2 * y, x, 200]));
    ramp.map(move |pixel| if color_type == ColorType::Luma { [pixel[0]; 3] } else { pixel })
}

fn jpeg(color_type: ColorType, setup: Setup) -> Vec<u8> {
    let samples = wanted(color_type).flat_map(|[red, green, blue]| match color_type {
        ColorType::Luma => vec![red],
        ColorType::Rgb => vec![red, green, blue],
        _ => vec![255 - red, 255 - green, 255 - blue, 0],
    });
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 95);
    setup(&mut encoder);
    encoder.encode(&samples.collect::<Vec<_>>(), WIDTH as u16, HEIGHT as u16, color_type).unwrap();
    file
}

fn position(file: &[u8], marker: u8) -> usize {
    file.windows(2).position(|pair| pair == [0xff, marker]).unwrap()
}

#[test]
fn every_kind_becomes_rgba() {
    let setups: [Setup; 6] = [
        |_| (),
        |encoder| encoder.set_progressive(true),
        |encoder| encoder.set_optimized_huffman_tables(true),
        |encoder| encoder.set_restart_interval(2),
        |encoder| encoder.set_sampling_factor(SamplingFactor::F_2_2),
        |encoder| encoder.set_sampling_factor(SamplingFactor::F_4_1),
    ];
    for color_type in [ColorType::Luma, ColorType::Rgb, ColorType::Cmyk, ColorType::CmykAsYcck] {
        for (index, setup) in setups.into_iter().enumerate() {
            let found = pixels(&jpeg(color_type, setup));
            assert_eq!(found.len(), WIDTH * HEIGHT);
            for (found, wanted) in found.iter().zip(wanted(color_type)) {
                let close = found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 5);
                assert!(close, "{color_type:?}, setup {index}: {found:?} for {wanted:?}");
            }
        }
    }
}

#[test]
fn every_cut_is_refused() {
    for setup in [(|_| ()) as Setup, |encoder| encoder.set_progressive(true)] {
        let file = jpeg(ColorType::Rgb, setup);
        assert_robust(&file, 2);
        let cut = &file[..position(&file, 0xda) + 16];
        assert_eq!(Reader::new(cut).err(), Some(Error::CutOff(Kind::Jpeg)));
    }
}

#[test]
fn a_file_that_lacks_only_its_end_marker_is_read() {
    let setups: [Setup; 3] = [
        |_| (),
        |encoder| encoder.set_progressive(true),
        |encoder| encoder.set_restart_interval(2),
    ];
    for setup in setups {
        let file = jpeg(ColorType::Rgb, setup);
        for cut in [&file[..file.len() - 2], &file[..file.len() - 1]] {
            assert_eq!(pixels(cut), pixels(&file));
            assert_eq!(decode(cut).unwrap().flaws, [Flaw::NoEnd(Kind::Jpeg)]);
        }
        assert_eq!(decode(&file).unwrap().flaws, []);
        assert_eq!(decode(&file[..file.len() - 4]), Err(Error::CutOff(Kind::Jpeg)));
        let preallocated = [&file[..file.len() - 12], &[0; 4000]].concat();
        assert_eq!(decode(&preallocated), Err(Error::CutOff(Kind::Jpeg)));
    }
}

#[test]
fn an_end_marker_does_not_hide_a_cut_in_a_baseline_file() {
    let file = jpeg(ColorType::Rgb, |_| ());
    let mended = [&file[..position(&file, 0xda) + 40], &[0xff, 0xd9]].concat();
    assert_eq!(decode(&mended).err(), Some(Error::CutOff(Kind::Jpeg)));
}

#[test]
fn an_end_marker_does_not_hide_missing_scans_in_a_progressive_file() {
    let file = jpeg(ColorType::Rgb, |encoder| encoder.set_progressive(true));
    let scans: Vec<_> = (0..file.len()).filter(|&at| file[at..].starts_with(b"\xff\xda")).collect();
    assert_eq!(scans.len(), 12);
    for &scan in &scans[1..] {
        let mended = [&file[..scan], &[0xff, 0xd9]].concat();
        assert_eq!(decode(&mended).err(), Some(Error::CutOff(Kind::Jpeg)), "cut at {scan}");
    }
}

#[test]
fn stray_bytes_that_cameras_leave_change_nothing() {
    for setup in [(|_| ()) as Setup, |encoder| encoder.set_progressive(true)] {
        let file = jpeg(ColorType::Rgb, setup);
        for offset in [position(&file, 0xdb), file.len() - 2, file.len()] {
            let padded = [&file[..offset], &[0; 40], &file[offset..]].concat();
            assert_eq!(pixels(&padded), pixels(&file), "at {offset}");
        }
    }
}

#[test]
fn sizes_that_lie_are_refused() {
    let claiming = |side: u16| {
        let mut file = jpeg(ColorType::Rgb, |_| ());
        let size = position(&file, 0xc0) + 5;
        file[size..size + 4].copy_from_slice(&side.to_be_bytes().repeat(2));
        file
    };
    assert!(matches!(Reader::new(&claiming(65000)), Err(Error::TooLarge { .. })));
    assert!(matches!(Reader::new(&claiming(16000)), Err(Error::TooShort { .. })));
    assert_eq!(decode(&claiming(200)), Err(Error::CutOff(Kind::Jpeg)));
}

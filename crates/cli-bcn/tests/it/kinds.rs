//! ASTC, HDR, compression, cube maps, arrays and folders.

use std::fs;

use image::{Rgb, Rgb32FImage, Rgba, RgbaImage, imageops};
use ktx2::{Format, SupercompressionScheme};

use crate::{Scratch, gradient, psnr};

/// From deep shadow to far above white.
pub fn sky(width: u32, height: u32) -> Rgb32FImage {
    Rgb32FImage::from_fn(width, height, |x, y| {
        Rgb([1.0, 0.8, 0.6].map(|share| share * (x as f32 / 6.0 + y as f32 / 16.0 - 4.0).exp2()))
    })
}

#[track_caller]
fn assert_near(seen: &[f32], wanted: &[f32], share: f32) {
    assert_eq!(seen.len(), wanted.len());
    for (seen, wanted) in seen.iter().zip(wanted) {
        assert!((seen / wanted - 1.0).abs() <= share, "{seen} is not {wanted}");
    }
}

#[test]
fn independent_readers_see_astc_with_its_partial_blocks() {
    let source = gradient(43, 23);
    let scratch = Scratch::with(&source);
    for (options, side, format) in [
        ("-f astc4x4", 4, Format::ASTC_4x4_SRGB_BLOCK),
        ("-f ASTC5x5", 5, Format::ASTC_5x5_SRGB_BLOCK),
        ("-f astc6x6 -m linear", 6, Format::ASTC_6x6_UNORM_BLOCK),
        ("-f astc8x8 -m colour", 8, Format::ASTC_8x8_SRGB_BLOCK),
    ] {
        scratch.succeed(&format!("encode in.png -o out.ktx2 {options}"));
        let reader = ktx2::Reader::new(scratch.read("out.ktx2")).unwrap();
        assert_eq!((reader.header().format, reader.levels().len()), (Some(format), 6));

        let (blocks, mut seen) = (reader.levels().next().unwrap().data, RgbaImage::new(43, 23));
        let footprint = astc_decode::Footprint::new(side, side);
        astc_decode::astc_decode(blocks, 43, 23, footprint, |x, y, texel| seen[(x, y)].0 = texel)
            .unwrap();
        assert!(psnr(&seen, &source, 4) > 38.0, "{options}");
        assert!(psnr(&seen, &scratch.decoded("out.ktx2", 0), 4) > 48.0, "{options}");
        assert_eq!(scratch.decoded("out.ktx2", 2).dimensions(), (10, 5));
    }
}

#[test]
fn rgba8_is_exact_and_may_replace_itself() {
    let source = gradient(9, 5);
    let scratch = Scratch::with(&source);
    for name in ["out.ktx2", "out.dds", "out.dds"] {
        assert_eq!(scratch.succeed(&format!("encode in.png -o {name} -f rgba8")).stderr, "");
        assert_eq!(scratch.decoded(name, 0), source);
    }
}

#[test]
fn an_independent_reader_sees_the_light_in_every_hdr_format() {
    let scratch = Scratch::with(&gradient(4, 4));
    sky(64, 32).save(scratch.0.path().join("sky.hdr")).unwrap();
    let source = image::load_from_memory(&scratch.read("sky.hdr")).unwrap().into_rgb32f();
    for (options, name, share) in
        [("", "BC6H", 0.06), ("-f rgb9e5", "RGB9E5", 0.0), ("-f rgba16f", "RGBA16 float", 0.0)]
    {
        let outcome = scratch.succeed(&format!("encode sky.hdr -o out.dds {options}"));
        assert!(outcome.stdout.starts_with(&format!("out.dds: {name} linear, 64x32, 7 levels")));
        let mut bytes = vec![0; 4 * source.len()];
        let view =
            dds::ImageViewMut::new(&mut bytes, dds::Size::new(64, 32), dds::ColorFormat::RGB_F32);
        let mut reader = dds::Decoder::new(std::io::Cursor::new(scratch.read("out.dds"))).unwrap();
        reader.read_surface(view.unwrap()).unwrap();
        let seen: Vec<_> = bytes.as_chunks().0.iter().map(|&b| f32::from_ne_bytes(b)).collect();
        assert_near(&seen, &source, share);

        scratch.succeed("decode out.dds -o back.hdr");
        let back = image::load_from_memory(&scratch.read("back.hdr")).unwrap().into_rgb32f();
        assert_near(&back, &seen, 0.02);
    }
    assert!(scratch.succeed("decode out.dds -o back.png").stderr.contains("clipped"));
    let shown = image::load_from_memory(&scratch.read("back.png")).unwrap().into_rgba8();
    // The red there is 0.5.
    assert_eq!((shown[(18, 0)].0[0], shown[(63, 0)].0), (188, [255; 4]));
    assert!(scratch.run("decode out.dds -o sky.hdr").stderr.contains("--force"));
}

#[cfg(feature = "exr")]
#[test]
fn an_openexr_file_keeps_an_alpha_that_matters() {
    let scratch = Scratch::with(&gradient(4, 4));
    for (alpha, name) in [(1.0, "BC6H"), (0.5, "RGBA16 float")] {
        let image = image::Rgba32FImage::from_pixel(8, 8, Rgba([4.0, f32::NAN, 0.25, alpha]));
        image.save(scratch.0.path().join("in.exr")).unwrap();
        let outcome = scratch.succeed("encode in.exr -o out.ktx2");
        assert!(outcome.stdout.contains(name) && outcome.stderr.is_empty());
        let [red, green, blue, stored] = scratch.decoded("out.ktx2", 3)[(0, 0)].0;
        assert_eq!([red, green, blue, stored], [255, 0, 137, (alpha * 255.0).round() as u8]);
    }
}

#[test]
fn zstandard_keeps_the_blocks_and_rdo_makes_them_smaller() {
    let grain = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_mul(2_654_435_761) >> 28) as u8;
    let texel = |x, y| Rgba([x as u8 + grain(x, y), y as u8 + grain(y, x), 90 + grain(x, y), 255]);
    let scratch = Scratch::with(&RgbaImage::from_fn(128, 128, texel));
    scratch.succeed("encode in.png -o plain.ktx2");
    scratch.succeed("encode in.png -o small.ktx2 --zstd");
    scratch.succeed("encode in.png -o smaller.ktx2 --zstd --rdo 20");
    let [plain, small, smaller] = ["plain", "small", "smaller"]
        .map(|name| ktx2::Reader::new(scratch.read(&format!("{name}.ktx2"))).unwrap());
    assert_eq!(small.header().supercompression_scheme, Some(SupercompressionScheme::Zstandard));
    for (plain, small) in plain.levels().zip(small.levels()) {
        let mut blocks = Vec::with_capacity(small.uncompressed_byte_length as usize);
        ruzstd::decoding::FrameDecoder::new().decode_all_to_vec(small.data, &mut blocks).unwrap();
        assert!(blocks == plain.data);
    }
    assert_eq!(scratch.decoded("small.ktx2", 1), scratch.decoded("plain.ktx2", 1));
    assert!(smaller.data().len() * 10 < small.data().len() * 9);
}

fn shade(index: u32) -> Rgba<u8> {
    Rgba([10 + 20 * index as u8, 0, 7, 255])
}

fn with_shades(count: u32) -> (Scratch, String) {
    let scratch = Scratch::with(&gradient(4, 4));
    let save = |index| {
        let name = format!("{index}.png");
        RgbaImage::from_pixel(8, 8, shade(index)).save(scratch.0.path().join(&name)).unwrap();
        name
    };
    let names = (0..count).map(save).collect::<Vec<_>>().join(" ");
    (scratch, names)
}

#[test]
fn faces_and_layers_keep_their_order() {
    let (scratch, names) = with_shades(12);
    let outcome = scratch.succeed(&format!("encode {names} -o out.ktx2 -f rgba8 --cube --array"));
    assert!(outcome.stdout.contains("8x8 cube map, 2 layers, 4 levels"));
    let reader = ktx2::Reader::new(scratch.read("out.ktx2")).unwrap();
    assert_eq!((reader.header().face_count, reader.header().layer_count), (6, 2));
    let last: Vec<_> = (0..12).flat_map(|index| shade(index).0).collect();
    assert_eq!(reader.levels().last().unwrap().data, last);

    scratch.succeed(&format!("encode {names} -o out.dds -f rgba8 --cube --array"));
    for name in ["out.ktx2", "out.dds"] {
        assert_eq!(scratch.decoded(name, 3).into_raw(), last);
        let face = scratch.decoded(&format!("{name} --layer 1 --face -y"), 1);
        assert_eq!(face, RgbaImage::from_pixel(4, 4, shade(9)));
    }
}

#[test]
fn a_decoded_cube_map_encodes_to_itself() {
    let scratch = Scratch::with(&gradient(8, 48));
    let face = |index: u32| {
        let face = imageops::crop_imm(&gradient(8, 48), 0, 8 * index, 8, 8).to_image();
        face.save(scratch.0.path().join(format!("{index}.png"))).unwrap();
        format!("{index}.png")
    };
    let names = (0..6).map(face).collect::<Vec<_>>().join(" ");
    scratch.succeed(&format!("encode {names} -o six.ktx2 -f rgba8 --cube"));
    scratch.succeed("decode six.ktx2 -o column.png");
    scratch.succeed("encode column.png -o one.ktx2 -f rgba8 --cube");
    assert!(scratch.read("one.ktx2") == scratch.read("six.ktx2"));
}

#[test]
fn a_folder_gets_every_texture_that_can_be_made() {
    let (scratch, names) = with_shades(5);
    scratch.write("2.png", b"no image");
    let outcome = scratch.run(&format!("encode {names} -o new/out/ --json -t 3"));
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.contains("cannot decode 2.png") && outcome.stderr.contains("1 of 5"));
    assert_eq!(fs::read_dir(scratch.0.path().join("new/out")).unwrap().count(), 4);
    assert_eq!(outcome.stdout.lines().count(), 4);
    for (line, index) in outcome.stdout.lines().zip([0, 1, 3, 4]) {
        let result: serde_json::Value = serde_json::from_str(line).unwrap();
        scratch.succeed(&format!("encode {index}.png -o alone.ktx2"));
        assert!(scratch.read(result["output"].as_str().unwrap()) == scratch.read("alone.ktx2"));
    }
    scratch.succeed("encode 0.png -o new --dds");
    assert!(scratch.read("new/0.dds").starts_with(b"DDS "));
}

#[test]
fn a_folder_gets_nothing_if_one_output_would_do_harm() {
    let (scratch, names) = with_shades(3);
    scratch.write("2.ktx2", b"mine");
    scratch.write("IN.jpg", b"");
    let file_count = || fs::read_dir(&scratch.0).unwrap().count();
    let before = file_count();
    for (arguments, cause) in [
        (&*format!("{names} -o ."), "--force"),
        ("0.png 2.ktx2 -o . --force", "it is the input"),
        ("0.png in.png IN.jpg -o .", "would both become"),
    ] {
        let outcome = scratch.run(&format!("encode {arguments}"));
        assert!(outcome.status != Some(0) && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
    assert_eq!((file_count(), scratch.read("2.ktx2")), (before, b"mine".to_vec()));
}

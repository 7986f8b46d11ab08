use image::{DynamicImage, Rgba, RgbaImage};

use crate::{Scratch, gradient, psnr};

#[test]
fn independent_readers_see_the_image_in_every_format_and_container() {
    let source = gradient(40, 24);
    let scratch = Scratch::with(&source);
    for (format, vk_format, channels) in [
        ("bc1", ktx2::Format::BC1_RGB_SRGB_BLOCK, 4),
        ("bc2", ktx2::Format::BC2_SRGB_BLOCK, 4),
        ("bc3", ktx2::Format::BC3_SRGB_BLOCK, 4),
        ("bc4", ktx2::Format::BC4_UNORM_BLOCK, 1),
        ("bc5", ktx2::Format::BC5_UNORM_BLOCK, 2),
        ("bc7", ktx2::Format::BC7_SRGB_BLOCK, 4),
    ] {
        scratch.succeed(&format!("encode in.png -o out.ktx2 -f {format}"));
        scratch.succeed(&format!("encode in.png -o out.DDS -f {format}"));
        let (ktx2_file, dds_file) = (scratch.read("out.ktx2"), scratch.read("out.DDS"));

        let mut seen = vec![0; source.len()];
        let view =
            dds::ImageViewMut::new(&mut seen, dds::Size::new(40, 24), dds::ColorFormat::RGBA_U8);
        let mut reader = dds::Decoder::new(std::io::Cursor::new(&dds_file)).unwrap();
        reader.read_surface(view.unwrap()).unwrap();
        assert!(psnr(&seen, &source, channels) > 38.0, "{format}");
        for name in ["out.ktx2", "out.DDS"] {
            assert!(psnr(&seen, &scratch.decoded(name, 0), channels) > 48.0, "{format} {name}");
        }

        let reader = ktx2::Reader::new(&ktx2_file).unwrap();
        assert_eq!((reader.header().format, reader.levels().len()), (Some(vk_format), 6));
        assert!(dds_file.ends_with(&reader.levels().map(|l| l.data).collect::<Vec<_>>().concat()));
    }
}

#[test]
fn inputs_are_told_by_content() {
    let source = gradient(16, 16);
    let scratch = Scratch::with(&source);
    for extension in ["jpg", "webp", "tga"] {
        let name = format!("in.{extension}");
        DynamicImage::from(source.clone()).into_rgb8().save(scratch.0.path().join(&name)).unwrap();
        scratch.write("misnamed.png", &scratch.read(&name));
        scratch.succeed("encode misnamed.png -o out.ktx2");
        assert!(psnr(&scratch.decoded("out.ktx2", 0), &source, 4) > 38.0, "{extension}");
    }
}

#[test]
fn each_mode_filters_in_its_own_way() {
    let stripes = [Rgba([38, 128, 218, 255]), Rgba([217, 128, 218, 0])];
    let scratch = Scratch::with(&RgbaImage::from_fn(8, 8, |x, _| stripes[x as usize % 2]));
    for (options, wanted) in [
        ("", [38, 128, 218, 128]),
        ("--alpha-is-data", [161, 128, 218, 128]),
        ("-m linear", [128, 128, 218, 128]),
        ("-m normal", [128, 128, 255, 128]),
    ] {
        scratch.succeed(&format!("encode in.png -o out.dds {options}"));
        assert_eq!(scratch.decoded("out.dds", 1), RgbaImage::from_pixel(4, 4, Rgba(wanted)));
    }
}

#[test]
fn a_cutout_keeps_its_coverage_in_bc1() {
    let alpha = |x| if x % 4 == 0 { 102 } else { 101 };
    let scratch = Scratch::with(&RgbaImage::from_fn(16, 16, |x, _| Rgba([0, 255, 0, alpha(x)])));
    let outcome = scratch.succeed("encode in.png -o out.ktx2 -f bc1 -m cutout --cutoff 0.4 --psnr");
    assert!(outcome.stderr.is_empty() && outcome.stdout.ends_with("PSNR inf dB (RGBA)\n"));
    for level in 0..4 {
        let image = scratch.decoded("out.ktx2", level);
        let visible = image.pixels().filter(|pixel| pixel.0 == [0, 255, 0, 255]).count();
        assert_eq!(4 * visible, image.pixels().len());
    }
}

#[test]
fn the_printed_psnr_is_that_of_the_file() {
    let source = gradient(32, 32);
    let scratch = Scratch::with(&source);
    let text = scratch.succeed("encode in.png -o out.dds -f bc1 --psnr").stdout;
    let wanted = psnr(&source, &scratch.decoded("out.dds", 0), 3);
    let lines = format!("out.dds: BC1 sRGB, 32x32, 6 levels, 844 B\nPSNR {wanted:.2} dB (RGB)\n");
    assert_eq!(text, lines);

    let json = scratch.succeed("encode in.png -o out.dds -f bc1 --psnr --json --no-mips").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!((json["psnr"]["decibels"].as_f64().unwrap() - wanted).abs() < 1e-9);
    assert_eq!(
        (&json["levels"], &json["bytes"]),
        (&1.into(), &scratch.read("out.dds").len().into())
    );
}

#[test]
fn an_odd_size_is_kept_with_a_warning_or_resampled() {
    let scratch = Scratch::with(&gradient(9, 6));
    assert!(scratch.succeed("encode in.png -o out.ktx2").stderr.contains("--whole-blocks"));
    assert_eq!(scratch.decoded("out.ktx2", 0).dimensions(), (9, 6));
    assert_eq!(scratch.succeed("encode in.png -o out.ktx2 --whole-blocks").stderr, "");
    assert_eq!(scratch.decoded("out.ktx2", 0).dimensions(), (12, 8));
}

#[test]
fn dropped_alpha_is_announced() {
    let scratch = Scratch::with(&RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 0])));
    let outcome = scratch.succeed("encode in.png -o out.dds -f bc1");
    assert!(outcome.stderr.starts_with("warning: in.png: its alpha is dropped"));
    assert_eq!(scratch.decoded("out.dds", 2).into_raw(), [255, 0, 0, 255]);
}

#[test]
fn quality_and_weights_change_the_bytes_and_threads_do_not() {
    let noisy = |x: u32, y: u32| Rgba([x * y, 7 * x + y * y, x * x + 5 * y, 255].map(|v| v as u8));
    let scratch = Scratch::with(&RgbaImage::from_fn(256, 256, noisy));
    let bytes = |options: &str| {
        scratch.succeed(&format!("encode in.png -o out.ktx2 {options}"));
        scratch.read("out.ktx2")
    };
    let plain = bytes("-t 1");
    assert!(bytes("-t 3 -q balanced") == plain);
    assert!(bytes("-q fastest") != plain && bytes("--weights 9,1,1,1") != plain);
}

#[test]
fn version_and_completions_are_printed() {
    let scratch = Scratch::with(&gradient(4, 4));
    assert!(scratch.succeed("--version").stdout.starts_with("bcn "));
    assert!(scratch.succeed("--completions bash").stdout.contains("--whole-blocks"));
}

#[test]
fn a_dds_with_channel_masks_is_decoded_and_encoded() {
    let source = gradient(8, 8);
    let scratch = Scratch::with(&source);
    let mut file = Vec::new();
    let header = dds::header::Header::new_image(8, 8, dds::Format::B8G8R8_UNORM);
    let mut encoder = dds::Encoder::new(&mut file, dds::Format::B8G8R8_UNORM, &header).unwrap();
    let view = dds::ImageView::new(&source, dds::Size::new(8, 8), dds::ColorFormat::RGBA_U8);
    encoder.write_surface(view.unwrap()).unwrap();
    encoder.finish().unwrap();
    scratch.write("in.dds", &file);
    assert_eq!(scratch.decoded("in.dds", 0), source);
    scratch.succeed("encode in.dds -o out.ktx2");
    assert!(psnr(&scratch.decoded("out.ktx2", 0), &source, 4) > 38.0);
}

#[test]
fn a_jpeg_without_its_end_marker_is_encoded_with_a_warning() {
    let scratch = Scratch::with(&gradient(16, 16));
    DynamicImage::from(gradient(16, 16)).into_rgb8().save(scratch.0.path().join("a.jpg")).unwrap();
    let jpeg = scratch.read("a.jpg");
    scratch.write("b.jpg", &jpeg[..jpeg.len() - 2]);
    assert_eq!(scratch.succeed("encode a.jpg -o a.dds").stderr, "");
    let warning = scratch.succeed("encode b.jpg -o b.dds").stderr;
    assert_eq!(warning, "warning: b.jpg: the JPEG file lacks its end, but has all its pixels\n");
    assert_eq!(scratch.read("a.dds"), scratch.read("b.dds"));
}

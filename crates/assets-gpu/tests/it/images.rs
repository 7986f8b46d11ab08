//! A scene's images, on every device.

use lysa_assets_format::{AssetsPack, ImageFormat, RowPitch, write};
use lysa_assets_gpu::wgpu31::{GpuScene, Uploader, wgpu};
use lysa_assets_gpu::{ErrorKind, UploadOptions};

use crate::devices::{ANY_PITCH, BC, MAX_SIDE, is_gl, on_all, on_each};
use crate::readback::Probe;
use crate::{TestImage, write_file};

const NEVER_DECODED: [ImageFormat; 2] = [ImageFormat::BC4_SIGNED, ImageFormat::BC5_SIGNED];

fn has(uploader: &Uploader, feature: wgpu::Features) -> bool {
    uploader.device().features().contains(feature)
}

fn file_of(images: &[TestImage]) -> Vec<u8> {
    write_file(write::Scene::default(), images)
}

#[track_caller]
fn assert_shows(probe: &Probe, scene: &GpuScene, images: &[TestImage]) {
    assert_eq!(scene.images().len(), images.len());
    for (image, expected) in scene.images().iter().zip(images) {
        probe.assert_shows(image, expected);
    }
}

#[test]
fn every_mip_of_every_format_matches_an_independent_decoder() {
    on_all(|uploader| {
        let formats =
            ImageFormat::KNOWN.iter().filter(|f| has(uploader, BC) || !NEVER_DECODED.contains(f));
        let images: Vec<_> = formats.map(|&format| TestImage::new(format, 100, 28)).collect();
        let scene = uploader.load(&file_of(&images)).unwrap();
        assert_shows(&Probe::new(uploader), &scene, &images);
        assert_eq!(scene.stats().decompressed_images, if has(uploader, BC) { 0 } else { 12 });
    });
}

#[test]
fn every_row_pitch_gives_the_same_pixels() {
    let images =
        [(ImageFormat::BC1, 132, 12), (ImageFormat::BC7, 128, 16), (ImageFormat::BC3, 4, 64)]
            .map(|(format, width, height)| TestImage::new(format, width, height));
    on_all(|uploader| {
        let probe = Probe::new(uploader);
        for row_pitch in [RowPitch::Vulkan, RowPitch::D3d12, RowPitch::Tight] {
            let file = write_file(write::Scene { row_pitch, ..Default::default() }, &images);
            assert_shows(&probe, &uploader.load(&file).unwrap(), &images);
        }
    });
}

/// wgpu numbers a queue's submissions, but shows the number only in `Debug`.
fn number(submission: &wgpu::SubmissionIndex) -> u64 {
    format!("{submission:?}").replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap()
}

#[test]
fn everything_goes_in_one_submission_however_many_buffers_it_takes() {
    let images = [ImageFormat::BC7, ImageFormat::BC1, ImageFormat::RGBA8]
        .map(|f| TestImage::new(f, 100, 60));
    let file = write_file(crate::scenes::scene(), &images);
    let pack = AssetsPack::parse(&file).unwrap();
    on_all(|uploader| {
        let probe = Probe::new(uploader);
        for (limit, buffers) in [(u64::MAX, 1..=1), (3000, 10..=99)] {
            let uploader =
                uploader.clone().with_options(UploadOptions::default().max_buffer_size(limit));
            let before = number(&uploader.queue().submit([]).unwrap());
            let scene = uploader.upload(&pack).unwrap();
            let after = number(&uploader.queue().submit([]).unwrap());
            assert_eq!((number(scene.submission().unwrap()), after), (before + 1, before + 2));

            let buffers =
                if is_gl(&uploader) && !has(&uploader, ANY_PITCH) { 0..=0 } else { buffers };
            assert!(buffers.contains(&scene.stats().staging_buffers), "{:?}", scene.stats());
            assert_shows(&probe, &scene, &images);
        }
    });
}

#[test]
fn a_texture_too_large_for_the_device_or_the_options_drops_its_top_mips() {
    let images = [TestImage::new(ImageFormat::BC7, 4 * MAX_SIDE, 32)];
    let file = file_of(&images);
    on_each(BC, |uploader| {
        let probe = Probe::new(uploader);
        // The last is 64x2, which is no longer whole blocks.
        for (side, dropped, decompressed) in [(u32::MAX, 2, 0), (MAX_SIDE - 1, 3, 0), (64, 4, 1)] {
            let options = UploadOptions::default().max_texture_side(side);
            let scene = uploader.clone().with_options(options).load(&file).unwrap();
            assert_shows(&probe, &scene, &[images[0].without_top_levels(dropped)]);
            assert_eq!(
                (scene.stats().reduced_images, scene.stats().decompressed_images),
                (1, decompressed)
            );
        }
    });
}

#[test]
fn sides_off_the_block_grid_are_decompressed() {
    let images = [(18, 30), (1, 1)].map(|(w, h)| TestImage::new(ImageFormat::BC1_SRGB, w, h));
    on_all(|uploader| {
        let scene = uploader.load(&file_of(&images)).unwrap();
        assert_eq!(scene.images()[0].texture.format(), wgpu::TextureFormat::Rgba8UnormSrgb);
        assert_shows(&Probe::new(uploader), &scene, &images);
    });
}

#[test]
fn what_a_device_cannot_take_is_a_typed_error() {
    let mut without_mips = TestImage::new(ImageFormat::BC1, 2 * MAX_SIDE, 4);
    without_mips.levels.truncate(1);
    let too_large = file_of(&[without_mips]);
    let odd_signed = file_of(&[TestImage::new(ImageFormat::BC5_SIGNED, 6, 6)]);
    let mut unknown = odd_signed.clone();
    unknown[112] = 21;
    on_all(|uploader| {
        let signed_cause =
            if has(uploader, BC) { "6x6 is not a whole number" } else { "TEXTURE_COMPRESSION_BC" };
        for (file, kind, cause) in [
            (
                &too_large[..],
                ErrorKind::TooLarge,
                "image \"noise\": its smallest mip has a side of 512",
            ),
            (&odd_signed, ErrorKind::Unsupported, signed_cause),
            (&unknown, ErrorKind::Unsupported, "format 21 is unknown"),
            (&unknown[..200], ErrorKind::Invalid, "cut short"),
        ] {
            let error = uploader.load(file).unwrap_err();
            assert_eq!(error.kind(), kind, "{error}");
            assert!(error.to_string().contains(cause), "{error}");
        }
    });
}

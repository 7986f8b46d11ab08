//! Single images and KTX2 files.

use std::io::Cursor;

use bcn_encode::{ColorSpace, Format};
use lysa_assets_format::ImageFormat;
use lysa_assets_gpu::wgpu31::{GpuImage, Uploader, wgpu};
use lysa_assets_gpu::{ErrorKind, Result, TextureOptions};
use lysa_vfs::{MemorySource, Vfs};

use crate::TestImage;
use crate::devices::{ANY_PITCH, BC, is_gl, on_all, on_each};
use crate::readback::{Probe, download};

pub fn png(width: u32, height: u32) -> (Vec<u8>, TestImage) {
    let mut image = TestImage::new(ImageFormat::RGBA8, width, height);
    image.levels.truncate(1);
    let mut file = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_raw(width, height, image.levels[0].clone()).unwrap();
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    (file.into_inner(), image)
}

fn ktx2(image: &TestImage, format: Format) -> Vec<u8> {
    let space = if image.format.is_srgb() { ColorSpace::Srgb } else { ColorSpace::Linear };
    let texture =
        bcn_encode::Texture::new(format, space, image.width, image.height, image.levels.clone());
    let mut file = Vec::new();
    texture.unwrap().write_ktx2(&mut file).unwrap();
    file
}

fn upload(uploader: &Uploader, file: &[u8], options: TextureOptions) -> Result<GpuImage> {
    let vfs = Vfs::new(MemorySource::from_files([("wall", file.to_vec())]).unwrap());
    uploader.texture_from(&vfs, "wall", &options)
}

#[test]
fn an_image_arrives_with_its_options() {
    let (file, image) = png(13, 7);
    let image = TestImage { format: ImageFormat::RGBA8_SRGB, ..image };
    on_all(|uploader| {
        let uploaded = upload(uploader, &file, TextureOptions::default().srgb(true)).unwrap();
        Probe::new(uploader).assert_shows(&uploaded, &image);

        let error = upload(uploader, &file[..40], TextureOptions::default()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Invalid && error.to_string().starts_with("wall"),
            "{error}"
        );
    });
}

#[test]
fn ktx2_keeps_its_format_and_mips() {
    on_all(|uploader| {
        let probe = Probe::new(uploader);
        for (lysa, format) in [
            (ImageFormat::BC2_SRGB, Format::Bc2),
            (ImageFormat::BC5, Format::Bc5),
            (ImageFormat::BC7_SRGB, Format::Bc7),
        ] {
            let image = TestImage::new(lysa, 40, 12);
            let uploaded =
                upload(uploader, &ktx2(&image, format), TextureOptions::default()).unwrap();
            assert_eq!(
                uploaded.texture.format().is_bcn(),
                uploader.device().features().contains(BC)
            );
            probe.assert_shows(&uploaded, &image);
        }
    });
}

#[test]
fn the_blocks_of_a_cube_map_or_an_array_are_untouched() {
    const HEIGHT: usize = 24;
    const LAYERS: usize = 32;
    const FACES: usize = 36;
    let mut strip = TestImage::new(ImageFormat::BC7, 8, 6 * 8);
    strip.levels.truncate(1);
    on_each(BC | ANY_PITCH, |uploader| {
        for field in [LAYERS, FACES] {
            let mut file = ktx2(&strip, Format::Bc7);
            (file[HEIGHT], file[field]) = (8, 6);
            let texture = upload(uploader, &file, TextureOptions::default()).unwrap().texture;
            assert_eq!(
                texture.size(),
                wgpu::Extent3d { width: 8, height: 8, depth_or_array_layers: 6 }
            );
            // GL cannot copy blocks back.
            if !is_gl(uploader) {
                let blocks = download(uploader, 6 * 64, |encoder, buffer| {
                    let layout = wgpu::TexelCopyBufferLayout {
                        offset: 0,
                        bytes_per_row: Some(32),
                        rows_per_image: Some(2),
                    };
                    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
                    encoder.copy_texture_to_buffer(
                        texture.as_image_copy(),
                        destination,
                        texture.size(),
                    );
                });
                assert_eq!(blocks, strip.levels[0]);
            }
        }
    });
}

#[test]
fn the_fourth_colour_of_bc1_is_a_hole_only_with_alpha() {
    const VK_FORMAT: usize = 12;
    let levels = vec![vec![0, 0, 0, 0, 255, 255, 255, 255]];
    let with_alpha =
        ktx2(&TestImage { format: ImageFormat::BC1, width: 4, height: 4, levels }, Format::Bc1);
    let mut without = with_alpha.clone();
    without[VK_FORMAT] = 131;
    on_all(|uploader| {
        for (file, alpha) in [(&with_alpha, 0.0), (&without, 1.0)] {
            let image = upload(uploader, file, TextureOptions::default()).unwrap();
            assert_eq!(Probe::new(uploader).sample(&image)[0], [[0.0, 0.0, 0.0, alpha]; 16]);
        }
    });
}

#[test]
fn an_array_of_one_layer_binds_as_an_array() {
    const LAYERS: usize = 32;
    let mut file = ktx2(&TestImage::new(ImageFormat::BC7, 8, 8), Format::Bc7);
    file[LAYERS] = 1;
    on_all(|uploader| {
        let image = upload(uploader, &file, TextureOptions::default()).unwrap();
        let layout = uploader.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty: wgpu::BindingType::Texture {
                    sample_type: Default::default(),
                    view_dimension: wgpu::TextureViewDimension::D2Array,
                    multisampled: false,
                },
                count: None,
            }],
        });
        let scope = uploader.device().push_error_scope(wgpu::ErrorFilter::Validation);
        let resource = wgpu::BindingResource::TextureView(&image.view);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        let group = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries };
        let _ = uploader.device().create_bind_group(&group);
        assert!(pollster::block_on(scope.pop()).is_none());
    });
}

//! What a cook makes of images, sampled natively where a device can, and decoded on the others.

use lysa_assets_gpu::wgpu31::{GpuImage, Uploader, wgpu};
use lysa_assets_gpu::{Texture, UploadOptions};
use lysa_texture_format::{ColorSpace, Shape, TextureFormat as F};
use zerocopy::IntoBytes;

use crate::devices::{ASTC, BC, on_all};
use crate::readback::Probe;

/// One face, layer or level, with the texels that a decoder of someone else's finds in it.
struct Slice {
    stored: Vec<u8>,
    texels: Vec<[f32; 4]>,
}

fn slice(format: F, width: u32, height: u32, seed: u64) -> Slice {
    let mut random = fastrand::Rng::with_seed(seed);
    let len = Shape::flat(width, height).level_len(format, 0);
    let mut stored: Vec<u8> = (0..len).map(|_| random.u8(..)).collect();
    let reference = match format {
        F::BC6H => dds::Format::BC6H_UF16,
        F::BC7 => dds::Format::BC7_UNORM,
        F::RGB9E5 => dds::Format::R9G9B9E5_SHAREDEXP,
        F::RGBA16_FLOAT => {
            // Without this bit no exponent is all ones, so every float is finite.
            stored.iter_mut().for_each(|byte| *byte &= 0xbf);
            dds::Format::R16G16B16A16_FLOAT
        }
        _ => {
            use astc_encode::Block;
            use dds::Format as Dds;
            let (block, reference) = match format.block().width {
                4 => (Block::B4x4, Dds::ASTC_4X4_UNORM),
                5 => (Block::B5x5, Dds::ASTC_5X5_UNORM),
                6 => (Block::B6x6, Dds::ASTC_6X6_UNORM),
                _ => (Block::B8x8, Dds::ASTC_8X8_UNORM),
            };
            // Most random blocks are illegal.
            let rgba: Vec<u8> = (0..4 * width * height).map(|_| random.u8(..)).collect();
            let quality = astc_encode::Quality::Balanced;
            astc_encode::encode_into(&rgba, width, height, block, quality, &mut stored).unwrap();
            reference
        }
    };
    let mut texels = vec![[0_f32; 4]; (width * height) as usize];
    let size = dds::Size::new(width, height);
    let view = dds::ImageViewMut::new(texels.as_mut_bytes(), size, dds::ColorFormat::RGBA_F32);
    dds::decode(&mut &stored[..], view.unwrap(), reference, &Default::default()).unwrap();
    Slice { stored, texels }
}

/// The texture, and the slices of each of its levels.
fn cooked(format: F, shape: Shape) -> (Texture, Vec<Vec<Slice>>) {
    let level = |level| {
        let Shape { width, height, .. } = shape.at_level(level);
        (0..shape.chain_count()).map(|seed| slice(format, width, height, seed)).collect()
    };
    let levels: Vec<Vec<_>> = (0..=shape.width.max(shape.height).ilog2()).map(level).collect();
    let stored = levels.iter().map(|slices| {
        slices.iter().flat_map(|slice: &Slice| slice.stored.clone()).collect::<Vec<_>>()
    });
    let mut file = Vec::new();
    let texture = lysa_texture_format::Texture::new(format, shape, stored).unwrap();
    texture.write_ktx2(&mut file).unwrap();
    (Texture::from_ktx2(file.into()).unwrap(), levels)
}

/// Uploads to every device, and samples each texel of each level and layer.
#[track_caller]
fn assert_arrives(format: F, shape: Shape) {
    let (texture, levels) = cooked(format, shape);
    let block = format.block();
    let is_astc = F::astc(block.width, format.color_space()) == Some(format);
    let is_whole =
        shape.width.is_multiple_of(block.width) && shape.height.is_multiple_of(block.height);
    on_all(|uploader| {
        let has_format = uploader.device().features().contains(if is_astc { ASTC } else { BC });
        // So small that decoded images are cut within a row of blocks.
        let uploader =
            uploader.clone().with_options(UploadOptions::default().max_buffer_size(1800));
        let image = uploader.upload_texture("cooked", &texture).unwrap();
        let is_native = format.is_compressed() && has_format && is_whole;
        assert_eq!(image.texture.format().is_compressed(), is_native, "{format}");
        assert_eq!((image.texture.width(), image.texture.height()), (shape.width, shape.height));
        assert_samples(&uploader, &image, &texture, &levels, if is_astc { 1.1 } else { 0.1 });
    });
}

/// ASTC leaves it to the device how its 16 bits become 8. `tolerance` is in 255ths.
#[track_caller]
fn assert_samples(
    uploader: &Uploader,
    image: &GpuImage,
    texture: &Texture,
    levels: &[Vec<Slice>],
    tolerance: f32,
) {
    let (format, shape) = (texture.format(), texture.shape());
    let dimension = match (shape.cube, shape.layers) {
        (true, _) => wgpu::TextureViewDimension::Cube,
        (_, Some(_)) => wgpu::TextureViewDimension::D2Array,
        _ => wgpu::TextureViewDimension::D2,
    };
    let probe = Probe::of(uploader, dimension);
    for layer in 0..shape.chain_count() as usize {
        let sampled = probe.sample_layer(image, layer as u32);
        assert_eq!(sampled.len(), levels.len());
        for (level, (sampled, slices)) in sampled.iter().zip(levels).enumerate() {
            for (&(mut found), expected) in sampled.iter().zip(&slices[layer].texels) {
                for value in found[..3].iter_mut().filter(|_| format.is_srgb()) {
                    *value = f32::from(bcn_encode::srgb::from_linear(*value)) / 255.0;
                }
                let is_close = |c: usize| {
                    (found[c] - expected[c]).abs() <= tolerance / 255.0 * expected[c].abs().max(1.0)
                };
                assert!(
                    (0..4).all(is_close),
                    "{format} {shape:?}, level {level}, layer {layer}: {found:?} != {expected:?}"
                );
            }
        }
    }
}

#[test]
fn astc_of_each_block_size() {
    for (side, space) in
        [4, 5, 6, 8].into_iter().zip([ColorSpace::Srgb, ColorSpace::Linear].repeat(2))
    {
        let format = F::astc(side, space).unwrap();
        assert_arrives(format, Shape::flat(5 * side, 3 * side));
    }
}

#[test]
fn floats_keep_their_range() {
    for format in [F::BC6H, F::RGBA16_FLOAT, F::RGB9E5] {
        assert_arrives(format, Shape::flat(20, 12));
    }
}

#[test]
fn a_size_that_is_no_whole_number_of_blocks_stays_as_it_is() {
    for format in [F::ASTC_6X6, F::BC6H, F::BC7] {
        assert_arrives(format, Shape::flat(19, 13));
    }
}

#[test]
fn each_face_of_a_cube_lies_in_its_direction() {
    for (format, side) in [(F::BC6H, 8), (F::BC6H, 6), (F::RGB9E5, 4), (F::ASTC_6X6_SRGB, 12)] {
        assert_arrives(format, Shape { cube: true, ..Shape::flat(side, side) });
    }
}

#[test]
fn six_square_layers_are_an_array_all_the_same() {
    for (format, layers) in [(F::ASTC_4X4, 6), (F::BC7, 2)] {
        assert_arrives(format, Shape { layers: Some(layers), ..Shape::flat(8, 8) });
    }
}

//! BC1 to BC5, which are put together from colour blocks and channel blocks.

use lysa_lanes::{Int, Isa, Real, each, lane_count, vectorised};

use super::channel_block::{encode_explicit, encode_interpolated};
use super::colour_block::{ColourBlocks, ColourEffort};
use super::settings::Settings;
use super::tile::Tiles;
use crate::Format;

/// Encodes each tile into the bytes beside it.
pub(super) fn encode<S: Isa>(simd: S, settings: &Settings, tiles: Tiles<'_, '_>) {
    let Settings { format, effort, .. } = *settings;
    let colour_effort = match format {
        Format::Bc1 => effort.colour,
        _ => ColourEffort { three_colours: None, ..effort.colour },
    };
    vectorised!(simd, {
        let mut pixels = [[Int::splat(simd, 0); 16]; 4];
        let weights = each!(|c| Real::splat(simd, settings.weights[c]));
        for (tile, blocks) in tiles {
            for first in (0..tile.len()).step_by(lane_count::<S>()) {
                match format {
                    Format::Bc4 => tile.load::<S, 1>(simd, first, leading(&mut pixels)),
                    Format::Bc5 => tile.load::<S, 2>(simd, first, leading(&mut pixels)),
                    Format::Bc1 if settings.punch_through.is_none() => {
                        tile.load::<S, 3>(simd, first, leading(&mut pixels))
                    }
                    _ => tile.load(simd, first, &mut pixels),
                }
                let [rgb @ .., alpha] = &pixels;
                let colour = ColourBlocks { simd, pixels: rgb, weights, effort: &colour_effort };
                let bytes = &mut blocks[first * format.block_bytes()..];
                let (low, high) = match format {
                    Format::Bc1 => match settings.punch_through {
                        Some(threshold) => (colour.encode_cut_out(alpha, threshold), None),
                        None => (colour.encode_opaque(), None),
                    },
                    Format::Bc2 => (encode_explicit(simd, alpha), Some(colour.encode_opaque())),
                    Format::Bc3 => (
                        encode_interpolated(simd, alpha, &effort.channel),
                        Some(colour.encode_opaque()),
                    ),
                    Format::Bc4 => (encode_interpolated(simd, &rgb[0], &effort.channel), None),
                    Format::Bc5 => (
                        encode_interpolated(simd, &rgb[0], &effort.channel),
                        Some(encode_interpolated(simd, &rgb[1], &effort.channel)),
                    ),
                    Format::Bc7 => unreachable!("BC7 has an encoder of its own"),
                };
                match high {
                    Some(high) => low.followed_by(&high).store(bytes),
                    None => low.store(bytes),
                }
            }
        }
    });
}

#[inline(always)]
fn leading<T, const N: usize>(array: &mut [T; 4]) -> &mut [T; N] {
    array.first_chunk_mut().expect("an image has four channels")
}

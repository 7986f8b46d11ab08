//! The 2x2 average that nearly every mip level needs, written so that the compiler vectorises it.

use super::meaning::{Alpha, Content, Filter};
use super::round::pack_normal;
use crate::pixels::Pixel;
use crate::srgb;

/// Makes one row from an upper and a lower one.
pub(super) type Kernel = fn(&[Pixel], &[Pixel], &mut [Pixel]);

/// The kernel for a filter, if it is common enough to have one.
pub(super) fn kernel(filter: Filter) -> Option<Kernel> {
    Some(match (filter.content, filter.alpha) {
        (Content::Color, Alpha::Independent) => {
            |a, b, out| skip_flat(a, b, out, |a, b, out| row(a, b, out, color))
        }
        (Content::Color, Alpha::Blend) => {
            |a, b, out| skip_flat(a, b, out, |a, b, out| row(a, b, out, weighted_color))
        }
        (Content::Linear, Alpha::Independent) => |a, b, out| row(a, b, out, linear),
        (Content::Normal, Alpha::Independent) => |a, b, out| row(a, b, out, normal),
        _ => return None,
    })
}

pub(super) fn halve(kernel: Kernel, source: &[Pixel], width: usize, target: &mut [Pixel]) {
    let pairs = source.chunks_exact(2 * width);
    for (pair, out) in pairs.zip(target.chunks_exact_mut(width / 2)) {
        let (upper, lower) = pair.split_at(width);
        kernel(upper, lower, out);
    }
}

/// Leaves to `kernel` only what lies between runs of one colour, of which atlases have many. That
/// pays where it looks up tables, and so cannot be vectorised.
#[inline(never)]
fn skip_flat(upper: &[Pixel], lower: &[Pixel], out: &mut [Pixel], kernel: Kernel) {
    const RUN: usize = 16;
    let [uppers, lowers] = [upper, lower].map(|row| row.as_chunks::<{ 2 * RUN }>().0);
    let mut done = 0;
    for (start, (above, below)) in (0..).step_by(RUN).zip(uppers.iter().zip(lowers)) {
        let colour = above[0];
        if below[2 * RUN - 1] == colour && above == below && above[1..] == above[..2 * RUN - 1] {
            kernel(&upper[2 * done..], &lower[2 * done..], &mut out[done..start]);
            done = start + RUN;
            out[start..done].fill(colour);
        }
    }
    kernel(&upper[2 * done..], &lower[2 * done..], &mut out[done..]);
}

#[inline(always)]
fn row(upper: &[Pixel], lower: &[Pixel], out: &mut [Pixel], mean: impl Fn([Pixel; 4]) -> Pixel) {
    let (upper, lower) = (upper.as_chunks::<2>().0, lower.as_chunks::<2>().0);
    for ((out, upper), lower) in out.iter_mut().zip(upper).zip(lower) {
        *out = mean([upper[0], upper[1], lower[0], lower[1]]);
    }
}

const EVEN_BYTES: u32 = 0x00ff_00ff;

/// The sums of red and blue, and of green and alpha, each in half of a word.
#[inline(always)]
fn sums(quad: [Pixel; 4]) -> [u32; 2] {
    let [a, b, c, d] = quad.map(u32::from_le_bytes);
    let sum = |shift: u32| {
        let pair = |word: u32| (word >> shift) & EVEN_BYTES;
        pair(a) + pair(b) + pair(c) + pair(d)
    };
    [sum(0), sum(8)]
}

/// Divides both halves of a word by 4. Ties go to even, or each level would be a little brighter.
#[inline(always)]
fn quarter(sums: u32) -> u32 {
    const ONES: u32 = 0x0001_0001;
    ((sums + ONES + ((sums >> 2) & ONES)) >> 2) & EVEN_BYTES
}

#[inline(always)]
fn linear(quad: [Pixel; 4]) -> Pixel {
    let [red_blue, green_alpha] = sums(quad);
    (quarter(red_blue) | (quarter(green_alpha) << 8)).to_le_bytes()
}

#[inline(always)]
fn normal(quad: [Pixel; 4]) -> Pixel {
    let [red_blue, green_alpha] = sums(quad);
    let centred = |sum: u32| (sum as i32 - 510) as f32;
    let vector = [red_blue & 0xffff, green_alpha & 0xffff, red_blue >> 16].map(centred);
    let [x, y, z] = pack_normal(vector).map(u32::from);
    (x | (y << 8) | (z << 16) | ((quarter(green_alpha) >> 16) << 24)).to_le_bytes()
}

#[inline(always)]
fn color(quad: [Pixel; 4]) -> Pixel {
    let mean = |channel: usize| {
        srgb::from_fixed(quad.iter().map(|pixel| srgb::to_fixed(pixel[channel])).sum::<u32>() / 4)
    };
    let alpha = quarter(quad.iter().map(|pixel| u32::from(pixel[3])).sum());
    [mean(0), mean(1), mean(2), alpha as u8]
}

#[inline(always)]
fn weighted_color(quad: [Pixel; 4]) -> Pixel {
    let weights = quad.map(|pixel| u32::from(pixel[3]));
    if weights == [weights[0]; 4] {
        return color(quad);
    }
    let total: u32 = weights.iter().sum();
    let mean = |channel: usize| {
        let lights = quad.iter().map(|pixel| srgb::to_fixed(pixel[channel]));
        srgb::from_fixed(lights.zip(weights).map(|(light, w)| light * w).sum::<u32>() / total)
    };
    [mean(0), mean(1), mean(2), quarter(total) as u8]
}

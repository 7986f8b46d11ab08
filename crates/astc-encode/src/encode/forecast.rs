//! Predicts the error of every layout, and writes each block's best into the ledger.
//!
//! The error has four nearly independent parts: the pixels' distance from the lines that a family
//! can store, the detail that a grid cannot hold, the rounding of the weights, and that of the ends.
//! Once the first two are known for each family and grid, a layout costs two products.

use lysa_lanes::{Int, Isa, MAX_LANES, Place, Real, dot, each, lane_count, vectorised};

use super::batch::{Batch, Division};
use super::effort::Effort;
use super::grid::Field;
use super::layouts::{Family, Layouts, Structure};
use super::ledger::{Choice, Ledger, MOST_PLACES, NEVER};
use super::levels::HALF_LINE;
use super::lines::{Line, survey};
use super::model::Model;
use super::separate::{Separator, TAG, list_channels, next_least, unit};
use super::tables::Tables;
use super::tile::Members;

/// What a batch's lines promise, before a layout is chosen.
struct Outlook<S: Isa> {
    /// By family.
    distances: [Real<S>; 3],
    end_rounding: [Real<S>; 3],
    /// The lines' squared lengths, by their share of the pixels.
    reach: Real<S>,
    /// By one less than the grid's height and width.
    lost_detail: [[Real<S>; 8]; 8],
}

/// Predicts the structure with `N` subsets and `P` planes, for the first `breadth.variants` variants
/// of the blocks whose least predicted error is high enough.
pub(super) fn forecast<S: Isa, const C: usize, const N: usize, const P: usize>(
    simd: S,
    tables: &Tables,
    effort: &Effort,
    members: &Members<'_>,
    ledger: &mut Ledger,
) {
    let (breadth, model) = (&effort.breadths[Structure::of(N, P) as usize], &effort.model);
    let layouts = tables.layouts(Structure::of(N, P), C);
    if breadth.places() == 0 || layouts.all.is_empty() {
        return;
    }
    vectorised!(simd, {
        ledger.queue_from(simd, members.numbers.len(), breadth.threshold * tables.texels() as f32);
        if ledger.queue.is_empty() {
            return;
        }
        let zero = Real::splat(simd, 0.0);
        let (mut batch, mut division) =
            (Batch::new(simd, tables.texels()), Division::<S, C, N, P>::new(simd));
        let mut separator =
            (N > 1).then(|| Separator::new(simd, tables.side, tables.patterns(N), model.spacing));
        let mut positions = [[Int::splat(simd, 0); 64]; P];
        let mut outlook = Outlook {
            distances: [zero; 3],
            end_rounding: [zero; 3],
            reach: zero,
            lost_detail: [[zero; 8]; 8],
        };
        let (mut variant_keys, mut layout_keys) = (Vec::new(), Vec::new());
        for first in (0..ledger.queue.len()).step_by(lane_count::<S>()) {
            batch.load(members, &ledger.queue[first..]);
            variant_keys.clear();
            match &mut separator {
                Some(separator) if N > 1 => {
                    separator.list(&batch, breadth.searches, &mut division, &mut variant_keys)
                }
                _ if P == 2 => list_channels(&batch, &mut variant_keys),
                _ => variant_keys.push(Real::splat(simd, 1.0)),
            }
            let mut variant = zero;
            for rank in 0..breadth.variants {
                variant = next_least(&variant_keys, variant);
                division.divide(&batch, variant.tag(TAG), separator.as_ref().map(|it| it.patterns));
                let lines = survey(&batch, &division, &mut positions);
                outlook.weigh_lines(model, tables.texels() as f32, &division, &lines);
                if breadth.rarity > 0 {
                    outlook.weigh_detail(model, tables, &division, &lines, &mut positions);
                }
                outlook.list(layouts, breadth.rarity, &mut layout_keys);
                let mut layout = zero;
                for place in rank * breadth.layouts..(rank + 1) * breadth.layouts {
                    layout = next_least(&layout_keys, layout);
                    let error = variant.if_less(Real::splat(simd, NEVER / 2.0), layout, variant);
                    record(ledger, Structure::of(N, P), first, place, error, [variant, layout]);
                }
            }
        }
    });
}

#[inline(always)]
fn record<S: Isa>(
    ledger: &mut Ledger,
    structure: Structure,
    first: usize,
    place: usize,
    error: Real<S>,
    tagged: [Real<S>; 2],
) {
    let errors = error.with_tag(place as i32, MOST_PLACES as i32 - 1).to_array();
    let [variants, layouts]: [[f32; MAX_LANES]; 2] = each!(|i| tagged[i].to_array());
    let (candidates, stride) = (&mut ledger.candidates[structure as usize], ledger.stride);
    let predicted = &mut candidates.predicted[place * stride..][..stride];
    let choices = &mut candidates.choices[place * stride..][..stride];
    let least = &mut ledger.least_predicted[..stride];
    for (lane, &block) in ledger.queue[first..][..lane_count::<S>()].iter().enumerate() {
        let (block, tag) = (usize::from(block), |key: f32| key.to_bits() as u16 & TAG as u16);
        predicted[block] = errors[lane];
        choices[block] = Choice { variant: tag(variants[lane]), layout: tag(layouts[lane]) };
        least[block] = if errors[lane] < least[block] { errors[lane] } else { least[block] };
    }
}

impl<S: Isa> Outlook<S> {
    #[inline(always)]
    fn weigh_lines<const C: usize, const N: usize, const P: usize>(
        &mut self,
        model: &Model,
        texels: f32,
        division: &Division<S, C, N, P>,
        lines: &[[Line<S, C>; N]; P],
    ) {
        let simd = self.reach.simd();
        let (zero, one) = (Real::splat(simd, 0.0), Real::splat(simd, 1.0));
        let (mut distances, mut reach) = ([zero + model.floor * texels; 3], zero);
        let (mut longest, mut uncontracted) = (zero, zero);
        for s in 0..N {
            let (count, share) = (division.counts[s], division.counts[s].dividing(1.0));
            let mean: [_; 3] = each!(|c| division.moments[s].sums[c] * share);
            let mut rises = [zero; C];
            for Line { axis, spread, length, lean } in each!(|plane| lines[plane][s]) as [_; P] {
                // Pixels that crowd at the ends of the span lose little between the weights.
                let inside = length * length * 0.25 - lean * lean - spread.along * share;
                reach =
                    reach + (length * length).min(inside.at_least(0.0) * model.crowding) * count;
                rises = each!(|c| rises[c] + axis[c] * length);
            }
            let Line { axis, spread, .. } = lines[0][s];
            let axis: [_; 3] = each!(|c| axis[c]);
            let lean = dot(&mean, &axis) * spread.along;
            let hue = unit(each!(|c| mean[c] * dot(&mean, &mean) * count + axis[c] * lean));
            let [grey, scaled] = each!(|family| {
                let through = if family == 0 { [one * 0.577_350_26; 3] } else { hue };
                squared_cross(&mean, &through) * count
                    + squared_cross(&axis, &through) * spread.along
            });
            distances =
                each!(|family| distances[family] + spread.off + [grey, scaled, zero][family]);

            let mut excess = zero;
            for c in 0..C {
                longest = longest.max(rises[c] * rises[c]);
                if c < 2 {
                    let (middle, rise) =
                        (mean[c] * 2.0 - mean[2] - 127.5, rises[c] - rises[2] * 0.5);
                    excess = excess.max(middle.max(zero - middle) + rise.max(zero - rise));
                }
            }
            uncontracted = uncontracted + excess.if_less(zero + 128.0, zero, count);
        }
        if P == 2 {
            let tied = division.channels_of(simd, 0)[C - 1] * NEVER;
            distances = each!(|family| if family < 2 {
                distances[family] + tied
            } else {
                distances[family]
            });
        }
        let mut fineness = [zero + texels; 3];
        fineness[2] = (uncontracted + texels)
            * longest.if_less(zero + 1000.0, one * (0.5 * model.with_offsets), one * 0.5);
        self.end_rounding = each!(|family| fineness[family]
            * (model.end_rounding[family] + (C - 3) as f32 * model.alpha_rounding));
        (self.distances, self.reach) =
            (distances, reach * (model.weight_rounding[Structure::of(N, P) as usize] / texels));
    }

    #[inline(always)]
    fn weigh_detail<const C: usize, const N: usize, const P: usize>(
        &mut self,
        model: &Model,
        tables: &Tables,
        division: &Division<S, C, N, P>,
        lines: &[[Line<S, C>; N]; P],
        positions: &mut [Field<S>; P],
    ) {
        let (simd, side) = (self.reach.simd(), tables.side.min(8));
        let (zero, line) = (Real::splat(simd, 0.0), f32::from(2 * HALF_LINE));
        let scales: [_; P] = each!(|plane| {
            for position in &mut positions[plane][..tables.texels()] {
                *position = *position << 2;
            }
            let anywhere = [Place::new(Int::splat(simd, 0)); 2];
            tables.matrices.apply(
                simd,
                &tables.matrices.to_degrees,
                &anywhere,
                &mut positions[plane],
            );
            let squares: [_; N] = each!(|s| lines[plane][s].length * lines[plane][s].length);
            dot(&squares, &division.counts)
                * (model.lost_detail[Structure::of(N, P) as usize]
                    / (line * line * tables.texels() as f32))
        });
        // From the highest degrees down: all that lies below a row, and all to the right above it.
        let mut below = zero;
        for y in (0..side).rev() {
            let mut right = zero;
            for x in (0..side).rev() {
                self.lost_detail[y][x] = right;
                let parts: [_; P] = each!(|plane| positions[plane][(y * side + x) % 64].real());
                right = right + dot(&each!(|plane| parts[plane] * parts[plane]), &scales);
            }
            (self.lost_detail[y][side - 1], below) = (below, below + right);
        }
        for x in 0..side - 1 {
            let mut right = zero;
            for y in 0..side {
                right = right + self.lost_detail[y][x];
                self.lost_detail[y][x] = right + self.lost_detail[y][side - 1];
            }
        }
    }

    #[inline(always)]
    fn list(&self, layouts: &Layouts, rarity: usize, keys: &mut Vec<Real<S>>) {
        keys.clear();
        for family in Family::ALL {
            let (distance, end_rounding) =
                (self.distances[family as usize], self.end_rounding[family as usize]);
            let numbers = layouts.of(family, rarity);
            for (number, layout) in numbers.clone().zip(&layouts.all[numbers]) {
                let lost =
                    self.lost_detail[(layout.mode.height - 1) % 8][(layout.mode.width - 1) % 8];
                let rounding =
                    self.reach * layout.weight_noise + end_rounding * layout.colour_noise;
                keys.push((distance + lost + rounding).with_tag(number as i32, TAG.into()));
            }
        }
    }
}

/// The squared distance of `point` from the line through zero along the unit vector `through`.
#[inline(always)]
fn squared_cross<S: Isa>(point: &[Real<S>; 3], through: &[Real<S>; 3]) -> Real<S> {
    let cross: [_; 3] =
        each!(|c| point[c] * through[(c + 1) % 3] - point[(c + 1) % 3] * through[c]);
    dot(&cross, &cross)
}

//! Pair kerning, from GPOS or else the older `kern` table. Contextual rules need a text shaper.

use std::collections::{BTreeMap, BTreeSet};

use skrifa::raw::tables::gpos::{PairPos, PositionSubtables, ValueRecord};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{FontRef, GlyphId, Tag};

use super::GlyphKey;
use super::raster::damaged;
use crate::Result;
use crate::error::bail;

const MAX_PAIRS: usize = 1 << 22;

/// Every pair of `glyphs` that is kerned, in ems.
pub(super) fn pairs(
    font: &FontRef<'_>,
    glyphs: &[(GlyphKey, GlyphId)],
    units: f32,
) -> Result<BTreeMap<(GlyphKey, GlyphKey), f32>> {
    let lookups = lookups(font).map_err(damaged)?;
    let older = if lookups.is_empty() { older_tables(font) } else { Vec::new() };
    let mut pairs = BTreeMap::new();
    for &(left_key, left) in glyphs {
        let covering: Vec<Vec<_>> = lookups.iter().map(|tables| covering(tables, left)).collect();
        if older.is_empty() && covering.iter().all(Vec::is_empty) {
            continue;
        }
        for &(right_key, right) in glyphs {
            // Lookups add up, and within one the first table that has the pair decides.
            let newer = covering.iter().filter_map(|tables| {
                tables.iter().find_map(|&(table, row)| adjustment(table, row, left, right))
            });
            let older = older.iter().filter_map(|table| older_adjustment(table, left, right));
            let total = newer.chain(older).fold(0, i32::saturating_add);
            if total != 0 {
                pairs.insert((left_key, right_key), total as f32 / units);
            }
        }
        if pairs.len() > MAX_PAIRS {
            bail!(Limit, "the characters have more than the limit of {MAX_PAIRS} kerning pairs");
        }
    }
    Ok(pairs)
}

/// The pair tables of each lookup in the `kern` feature.
fn lookups<'a>(font: &FontRef<'a>) -> Result<Vec<Vec<PairPos<'a>>>, ReadError> {
    let Ok(gpos) = font.gpos() else { return Ok(Vec::new()) };
    let (Ok(features), Ok(list)) = (gpos.feature_list(), gpos.lookup_list()) else {
        return Ok(Vec::new());
    };
    let mut indices = BTreeSet::new();
    for record in features.feature_records() {
        if record.feature_tag() == Tag::new(b"kern") {
            let feature = record.feature(features.offset_data())?;
            indices.extend(feature.lookup_list_indices().iter().map(|index| index.get()));
        }
    }
    let mut lookups = Vec::new();
    for index in indices {
        if let PositionSubtables::Pair(tables) = list.lookups().get(index.into())?.subtables()? {
            lookups.push(tables.iter().collect::<Result<_, _>>()?);
        }
    }
    Ok(lookups)
}

/// The tables that have pairs starting with `left`, each with its row for that glyph.
fn covering<'t, 'a>(tables: &'t [PairPos<'a>], left: GlyphId) -> Vec<(&'t PairPos<'a>, usize)> {
    let row = |table: &PairPos<'_>| match table {
        PairPos::Format1(table) => table.coverage().ok()?.get(left),
        PairPos::Format2(table) => table.coverage().ok()?.get(left),
        _ => None,
    };
    tables.iter().filter_map(|table| Some((table, row(table)? as usize))).collect()
}

fn adjustment(table: &PairPos<'_>, row: usize, left: GlyphId, right: GlyphId) -> Option<i32> {
    let advance = |value: &ValueRecord<'_>| i32::from(value.x_advance().unwrap_or(0));
    match table {
        PairPos::Format1(table) => {
            let pair =
                table.pair_sets().get(row).ok()?.find_pair_value_record(right.try_into().ok()?)?;
            Some(advance(pair.value_record1()))
        }
        PairPos::Format2(table) => {
            let first = table.class_def1().ok()?.get(left).try_into().ok()?;
            let second = table.class_def2().ok()?.get(right).try_into().ok()?;
            Some(advance(&table.value_record_refs(first, second)?[0]))
        }
        _ => None,
    }
}

fn older_tables<'a>(font: &FontRef<'a>) -> Vec<SubtableKind<'a>> {
    let tables = font.kern().into_iter().flat_map(|kern| kern.subtables().map_while(Result::ok));
    tables
        .filter(|table| table.is_horizontal() && !table.is_cross_stream() && !table.is_variable())
        .filter_map(|table| table.kind().ok())
        .collect()
}

fn older_adjustment(table: &SubtableKind<'_>, left: GlyphId, right: GlyphId) -> Option<i32> {
    match table {
        SubtableKind::Format0(table) => table.kerning(left, right),
        SubtableKind::Format2(table) => table.kerning(left, right),
        SubtableKind::Format3(table) => table.kerning(left, right),
        SubtableKind::Format1(_) => None,
    }
}

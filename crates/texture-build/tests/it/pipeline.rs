use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use lysa_texture_build::*;

use crate::support::*;

fn pattern(width: u32, height: u32, seed: u32) -> Vec<u8> {
    png(width, height, |x, y| [x + seed, 3 * y, (x * y) >> 5, x + y].map(|value| value as u8))
}

/// Small images stay in blocks.
fn unadapted(mut settings: Settings) -> Settings {
    settings.adaptive = false;
    settings
}

#[derive(Default)]
struct MemoryCache(Mutex<HashMap<CacheKey, Vec<u8>>>);

impl TextureCache for MemoryCache {
    fn get(&self, key: &CacheKey) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: &CacheKey, entry: &[u8]) {
        self.0.lock().unwrap().insert(*key, entry.to_vec());
    }
}

#[test]
fn images_are_shared_exactly_when_they_come_out_equal() {
    let rgb = png(4, 4, |_, _| [1, 2, 3]);
    let files = [rgb.clone(), rgb, pattern(4, 4, 0)];
    let tinted = |factor| Recipe::color(0, factor, Alpha::Opaque);
    let (recipes, wanted): (Vec<_>, Vec<_>) = [
        (color(0, Alpha::Opaque), 0),
        (color(1, Alpha::Blend), 0),
        (color(1, MASK), 0),
        (tinted([1.0, 1.0, 1.0, 0.5]), 0),
        (tinted([0.5, 1.0, 1.0, 1.0]), 1),
        (data(0), 2),
        (Recipe::normal(0), 3),
        (color(2, Alpha::Opaque), 4),
        (color(2, Alpha::Blend), 5),
        (color(2, MASK), 6),
        (color(2, Alpha::Mask { cutoff: 0.6 }), 7),
        (color(2, Alpha::Mask { cutoff: 0.0 }), 4),
    ]
    .into_iter()
    .unzip();
    assert_eq!(plan(&files, &recipes, bc7()).image_of_recipe, wanted);
}

#[test]
fn the_format_asked_for_applies_to_colour_and_bc1_gives_way_to_alpha() {
    use TextureFormat as F;
    let recipes = [color(0, Alpha::Opaque), color(0, MASK), data(0)];
    for (color_format, wanted) in [
        (Format::Bc1, [(F::BC1_RGB_SRGB, false), (F::BC3_SRGB, true), (F::BC7, false)]),
        (Format::Bc2, [(F::BC2_SRGB, false), (F::BC2_SRGB, false), (F::BC7, false)]),
        (Format::Bc3, [(F::BC3_SRGB, false), (F::BC3_SRGB, false), (F::BC7, false)]),
        (Format::Bc7, [(F::BC7_SRGB, false), (F::BC7_SRGB, false), (F::BC7, false)]),
    ] {
        let plan = plan(&[pattern(132, 128, 0)], &recipes, in_format(color_format));
        assert!(plan.images.iter().map(|image| (image.format, image.promoted)).eq(wanted));
    }
}

#[test]
fn bytes_and_order_depend_on_neither_threads_nor_comparing() {
    // The first has three bands, and half a row of blocks at the end of level 1.
    let files = [pattern(1004, 300, 0), pattern(12, 20, 1), pattern(30, 18, 2)];
    let tinted = Recipe::color(1, [0.5; 4], Alpha::Opaque);
    let mut recipes = vec![color(0, Alpha::Opaque), Recipe::normal(0), tinted];
    recipes.extend([1, 2].into_iter().flat_map(|s| [data(s), color(s, MASK)]));
    let plan = plan(&files, &recipes, Settings::for_models(Format::Bc7, Quality::Fastest, None));
    let whole = encode(&plan, &files, Hooks { compare: true, ..Hooks::default() }).unwrap().0;
    for threads in [1, 2, 5] {
        assert!(
            on_threads(threads, || encode(&plan, &files, Hooks::default())).unwrap().0 == whole
        );
    }
}

#[test]
fn an_image_is_written_before_far_later_ones_are_read() {
    let files: Vec<_> = (0..12).map(|seed| pattern(8, 8, seed)).collect();
    let recipes: Vec<_> = (0..12).map(data).collect();
    let (plan, written) = (plan(&files, &recipes, bc7()), Mutex::new(0));
    let sources = |source: usize| {
        assert!(source < *written.lock().unwrap() + 2);
        Ok(Cow::Borrowed(&files[source][..]))
    };
    let mut write = |_, _: &[&[u8]]| {
        *written.lock().unwrap() += 1;
        Ok::<_, ()>(0)
    };
    let stats = on_threads(2, || plan.encode(&sources, Hooks::default(), &mut write)).unwrap();
    assert_eq!(stats.len(), 12);
}

#[test]
fn progress_reaches_its_total() {
    let files = [pattern(16, 8, 0)];
    let plan = plan(&files, &[data(0), color(0, MASK)], unadapted(bc7()));
    let (cache, furthest) = (MemoryCache::default(), Mutex::new((0, 0)));
    let progress = |done, total| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = (done, total).max(*furthest);
    };
    for _cold_then_cached in 0..2 {
        let hooks = Hooks { progress: Some(&progress), cache: Some(&cache), ..Hooks::default() };
        encode(&plan, &files, hooks).unwrap();
        assert_eq!(std::mem::take(&mut *furthest.lock().unwrap()), (24, 24));
    }
}

#[test]
fn the_cache_serves_only_what_a_change_leaves_alone() {
    let cache = MemoryCache::default();
    let cached = |seed, settings| {
        let files = [pattern(8, 8, seed), pattern(8, 8, 9)];
        let plan = plan(&files, &[color(0, Alpha::Blend), data(1)], unadapted(settings));
        let hooks = Hooks { cache: Some(&cache), ..Hooks::default() };
        let (images, stats) = encode(&plan, &files, hooks).unwrap();
        assert_eq!(images, encode(&plan, &files, Hooks::default()).unwrap().0);
        [stats[0].cached, stats[1].cached]
    };
    assert_eq!(cached(0, bc7()), [false, false]);
    assert_eq!(cached(0, bc7()), [true, true]);
    assert_eq!(cached(1, bc7()), [false, true]);
    assert_eq!(cached(0, in_format(Format::Bc3)), [false, true]);
    assert_eq!(cached(0, Settings::for_models(Format::Bc7, Quality::Fast, None)), [false, false]);
    assert_eq!(
        cached(0, Settings::for_models(Format::Bc7, Quality::Balanced, Some(4))),
        [false, false]
    );
    for damage in [|entry: &mut Vec<u8>| entry[0] ^= 1, |entry: &mut Vec<u8>| entry.truncate(9)] {
        cache.0.lock().unwrap().values_mut().for_each(damage);
        assert_eq!(cached(0, bc7()), [false, false]);
    }
}

#[test]
fn a_comparison_is_the_same_from_the_cache() {
    let (files, cache) = ([pattern(256, 64, 0)], MemoryCache::default());
    let plan = plan(&files, &[color(0, Alpha::Opaque)], unadapted(bc7()));
    let hooks = Hooks { cache: Some(&cache), compare: true, ..Hooks::default() };
    let [first, second] = [(); 2].map(|()| encode(&plan, &files, hooks).unwrap().1.remove(0));
    assert!(second.cached && first.comparison == second.comparison);
    let Comparison { psnr, before, after, .. } = first.comparison.unwrap();
    assert!((35.0..70.0).contains(&psnr), "{psnr}");
    assert_eq!((before.width, before.height, after.rgba.len()), (128, 32, 128 * 32 * 4));
    assert_ne!(before, after);
}

#[test]
fn planning_lists_every_faulty_source() {
    let good = pattern(8, 8, 0);
    let sources = |source: usize| match source {
        0 => Ok(Cow::Borrowed(&good[..good.len() - 20])),
        1 => Ok(Cow::Borrowed(&good[..])),
        _ => Err("it is missing".into()),
    };
    let recipes = [2, 1, 0].map(data);
    let faults = Plan::new(&recipes, &sources, bc7()).unwrap_err();
    let cut_off = lysa_pixels::Error::CutOff(lysa_pixels::Kind::Png).to_string();
    let found: Vec<_> =
        faults.iter().map(|fault| (fault.source, fault.cause.to_string())).collect();
    assert_eq!(found, [(0, cut_off), (2, "it is missing".to_owned())]);
}

/// Its chunks are sound, so the fault shows only when decoding reaches the end.
fn without_its_last_rows(file: &[u8]) -> Vec<u8> {
    let reader = ::png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let (info, mut taller) = (reader.info(), Vec::new());
    let start = file.windows(4).position(|name| name == b"IDAT").unwrap() + 4;
    let mut encoder = ::png::Encoder::new(&mut taller, info.width, info.height + 4);
    encoder.set_color(info.color_type);
    let data = &file[start..file.len() - 16];
    encoder.write_header().unwrap().write_chunk(::png::chunk::IDAT, data).unwrap();
    taller
}

#[test]
fn the_first_damaged_source_is_the_one_reported() {
    let mut files = [pattern(8, 8, 0), pattern(512, 512, 1), pattern(8, 8, 2)];
    for file in &mut files[1..] {
        *file = without_its_last_rows(file);
    }
    let plan = plan(&files, &[0, 1, 2].map(data), bc7());
    let error = on_threads(3, || encode(&plan, &files, Hooks::default())).unwrap_err();
    assert!(matches!(error, EncodeError::Source(SourceFault { source: 1, .. })), "{error:?}");
}

#[test]
fn a_source_that_changes_after_planning_is_refused_and_not_cached() {
    let (cache, recipes) = (MemoryCache::default(), [data(0)]);
    let plan = plan(&[pattern(8, 8, 0)], &recipes, bc7());
    let with_cache = Hooks { cache: Some(&cache), ..Hooks::default() };
    assert!(encode(&plan, &[pattern(8, 4, 0)], Hooks::default()).is_err());
    assert!(encode(&plan, &[pattern(8, 8, 1)], with_cache).is_err());
    assert!(cache.0.lock().unwrap().is_empty());
}

#[test]
fn a_failed_write_ends_the_run() {
    let files: Vec<_> = (0..6).map(|seed| pattern(8, 8, seed)).collect();
    let recipes: Vec<_> = (0..6).map(data).collect();
    let mut calls = 0;
    let outcome = plan(&files, &recipes, bc7()).encode(
        &|source| Ok(Cow::Borrowed(&files[source][..])),
        Hooks::default(),
        &mut |_, _| {
            calls += 1;
            Err(std::io::Error::other("the disk is full"))
        },
    );
    assert!(matches!(outcome, Err(EncodeError::Write(_))));
    assert_eq!(calls, 1);
}

#[test]
fn cancelling_ends_the_run() {
    let files = [pattern(8, 8, 0)];
    let hooks = Hooks { cancel: Some(&AtomicBool::new(true)), ..Hooks::default() };
    let outcome = encode(&plan(&files, &[data(0)], bc7()), &files, hooks);
    assert!(matches!(outcome, Err(EncodeError::Cancelled)));
}

#[test]
fn the_psnr_of_the_bands_is_that_of_the_whole() {
    let files = [png(1024, 300, busy)];
    let settings = Settings::new(Format::Bc3, Quality::Fastest);
    let plan = plan(&files, &[color(0, Alpha::Blend)], settings);
    let (blocks, stats) =
        encode(&plan, &files, Hooks { measure: true, ..Hooks::default() }).unwrap();
    let decoded = bcn_encode::Decoder::new(Format::Bc3).decode(&blocks[0][0], 1024, 300).unwrap();
    let source = lysa_pixels::decode(&files[0]).unwrap().rgba;
    let wanted = bcn_encode::psnr(&source, &decoded, Channels::Rgba);
    assert_eq!(stats[0].fidelity.map(|fidelity| fidelity.psnr), wanted);
}

#[test]
fn what_was_mended_in_a_source_is_told() {
    let file = pattern(8, 8, 0);
    let plan = plan(&[file[..file.len() - 12].to_vec()], &[data(0)], bc7());
    assert_eq!(plan.images[0].warnings, ["the PNG file lacks its end, but has all its pixels"]);
}

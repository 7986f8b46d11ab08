use std::collections::HashMap;
use std::sync::Mutex;

use super::*;

fn pattern(width: u32, height: u32, seed: u32) -> Vec<u8> {
    png(width, height, |x, y| [x + seed, 3 * y, (x * y) >> 5, x + y].map(|value| value as u8))
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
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
    let tinted = |factor| Recipe::Color { source: 0, factor, alpha: Alpha::Opaque };
    let (recipes, wanted): (Vec<_>, Vec<_>) = [
        (color(0, Alpha::Opaque), 0),
        (color(1, Alpha::Blend), 0),
        (color(1, MASK), 0),
        (tinted([1.0, 1.0, 1.0, 0.5]), 0),
        (tinted([0.5, 1.0, 1.0, 1.0]), 1),
        (Recipe::Data { source: 0 }, 2),
        (Recipe::Normal { source: 0 }, 3),
        (color(2, Alpha::Opaque), 4),
        (color(2, Alpha::Blend), 5),
        (color(2, MASK), 6),
        (color(2, Alpha::Mask { cutoff: 0.6 }), 7),
        (color(2, Alpha::Mask { cutoff: 0.0 }), 4),
    ]
    .into_iter()
    .unzip();
    assert_eq!(plan(&files, &recipes, SETTINGS).image_of_recipe, wanted);
}

#[test]
fn the_format_asked_for_applies_to_colour_and_bc1_gives_way_to_alpha() {
    use ImageFormat as F;
    let recipes = [color(0, Alpha::Opaque), color(0, MASK), Recipe::Data { source: 0 }];
    for (color_format, wanted) in [
        (Format::Bc1, [(F::BC1_SRGB, false), (F::BC3_SRGB, true), (F::BC7, false)]),
        (Format::Bc2, [(F::BC2_SRGB, false), (F::BC2_SRGB, false), (F::BC7, false)]),
        (Format::Bc3, [(F::BC3_SRGB, false), (F::BC3_SRGB, false), (F::BC7, false)]),
        (Format::Bc7, [(F::BC7_SRGB, false), (F::BC7_SRGB, false), (F::BC7, false)]),
    ] {
        let plan = plan(&[pattern(4, 4, 0)], &recipes, Settings { color_format, ..SETTINGS });
        assert!(plan.images.iter().map(|image| (image.format, image.promoted)).eq(wanted));
    }
}

#[test]
fn bytes_and_order_depend_on_neither_threads_nor_streaming() {
    // The first has three bands, and half a row of blocks at the end of level 1.
    let files = [pattern(1004, 300, 0), pattern(12, 20, 1), pattern(30, 18, 2)];
    let tinted = Recipe::Color { source: 1, factor: [0.5; 4], alpha: Alpha::Opaque };
    let mut recipes = vec![color(0, Alpha::Opaque), Recipe::Normal { source: 0 }, tinted];
    recipes.extend([1, 2].into_iter().flat_map(|s| [Recipe::Data { source: s }, color(s, MASK)]));
    let plan = plan(&files, &recipes, Settings { quality: Quality::Fastest, ..SETTINGS });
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
    let recipes: Vec<_> = (0..12).map(|source| Recipe::Data { source }).collect();
    let (plan, written) = (plan(&files, &recipes, SETTINGS), Mutex::new(0));
    let sources = |source: usize| {
        assert!(source < *written.lock().unwrap() + 2);
        Ok(Cow::Borrowed(&files[source][..]))
    };
    let mut write = |_, _: &[&[u8]]| {
        *written.lock().unwrap() += 1;
        Ok(0)
    };
    let stats = on_threads(2, || plan.encode(&sources, Hooks::default(), &mut write)).unwrap();
    assert_eq!(stats.len(), 12);
}

#[test]
fn progress_reaches_its_total() {
    let files = [pattern(16, 8, 0)];
    let plan = plan(&files, &[Recipe::Data { source: 0 }, color(0, MASK)], SETTINGS);
    let (cache, furthest) = (MemoryCache::default(), Mutex::new((0, 0)));
    let progress = |done, total| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = (done, total).max(*furthest);
    };
    for _cold_then_cached in 0..2 {
        let hooks = Hooks { progress: Some(&progress), cache: Some(&cache), compare: false };
        encode(&plan, &files, hooks).unwrap();
        assert_eq!(std::mem::take(&mut *furthest.lock().unwrap()), (24, 24));
    }
}

#[test]
fn the_cache_serves_only_what_a_change_leaves_alone() {
    let cache = MemoryCache::default();
    let cached = |seed, settings| {
        let files = [pattern(8, 8, seed), pattern(8, 8, 9)];
        let plan = plan(&files, &[color(0, Alpha::Blend), Recipe::Data { source: 1 }], settings);
        let hooks = Hooks { cache: Some(&cache), ..Hooks::default() };
        let (images, stats) = encode(&plan, &files, hooks).unwrap();
        assert_eq!(images, encode(&plan, &files, Hooks::default()).unwrap().0);
        [stats[0].cached, stats[1].cached]
    };
    assert_eq!(cached(0, SETTINGS), [false, false]);
    assert_eq!(cached(0, SETTINGS), [true, true]);
    assert_eq!(cached(1, SETTINGS), [false, true]);
    assert_eq!(cached(0, Settings { color_format: Format::Bc3, ..SETTINGS }), [false, true]);
    assert_eq!(cached(0, Settings { quality: Quality::Fast, ..SETTINGS }), [false, false]);
    assert_eq!(cached(0, Settings { max_size: Some(4), ..SETTINGS }), [false, false]);
    for damage in [|entry: &mut Vec<u8>| entry[0] ^= 1, |entry: &mut Vec<u8>| entry.truncate(9)] {
        cache.0.lock().unwrap().values_mut().for_each(damage);
        assert_eq!(cached(0, SETTINGS), [false, false]);
    }
}

#[test]
fn a_comparison_is_the_same_from_the_cache() {
    let (files, cache) = ([pattern(256, 64, 0)], MemoryCache::default());
    let plan = plan(&files, &[color(0, Alpha::Opaque)], SETTINGS);
    let hooks = Hooks { cache: Some(&cache), compare: true, progress: None };
    let [first, second] = [(); 2].map(|()| encode(&plan, &files, hooks).unwrap().1.remove(0));
    assert!(second.cached && first.comparison == second.comparison);
    let Comparison { psnr, before, after } = first.comparison.unwrap();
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
    let recipes = [2, 1, 0].map(|source| Recipe::Data { source });
    let faults = Plan::new(&recipes, &sources, SETTINGS).unwrap_err();
    let cut_off = lysa_pixels::Error::CutOff(lysa_pixels::Kind::Png).to_string();
    let found: Vec<_> =
        faults.iter().map(|fault| (fault.source, fault.cause.to_string())).collect();
    assert_eq!(found, [(0, cut_off), (2, "it is missing".to_owned())]);
}

#[test]
fn the_first_damaged_source_is_the_one_reported() {
    let mut files = [pattern(8, 8, 0), pattern(512, 512, 1), pattern(8, 8, 2)];
    for file in &mut files[1..] {
        let last_checksum = file.len() - 13;
        file[last_checksum] ^= 1;
    }
    let plan = plan(&files, &[0, 1, 2].map(|source| Recipe::Data { source }), SETTINGS);
    let error = on_threads(3, || encode(&plan, &files, Hooks::default())).unwrap_err();
    assert!(matches!(error, EncodeError::Source(SourceFault { source: 1, .. })), "{error:?}");
}

#[test]
fn a_source_that_changes_after_planning_is_refused_and_not_cached() {
    let (cache, recipes) = (MemoryCache::default(), [Recipe::Data { source: 0 }]);
    let plan = plan(&[pattern(8, 8, 0)], &recipes, SETTINGS);
    let with_cache = Hooks { cache: Some(&cache), ..Hooks::default() };
    assert!(encode(&plan, &[pattern(8, 4, 0)], Hooks::default()).is_err());
    assert!(encode(&plan, &[pattern(8, 8, 1)], with_cache).is_err());
    assert!(cache.0.lock().unwrap().is_empty());
}

#[test]
fn a_failed_write_ends_the_run() {
    let files: Vec<_> = (0..6).map(|seed| pattern(8, 8, seed)).collect();
    let recipes: Vec<_> = (0..6).map(|source| Recipe::Data { source }).collect();
    let mut calls = 0;
    let outcome = plan(&files, &recipes, SETTINGS).encode(
        &|source| Ok(Cow::Borrowed(&files[source][..])),
        Hooks::default(),
        &mut |_, _| {
            calls += 1;
            Err(std::io::Error::other("the disk is full").into())
        },
    );
    assert!(matches!(outcome, Err(EncodeError::Write(_))));
    assert_eq!(calls, 1);
}

use std::fs;

use ktx2::Format;
use lysa_cook::{Check, Error, FaultKind, Output, Report, Target, TextureReport};
use lysa_vfs::Vfs;

use crate::game::{Game, MODEL, SHIP, assert_says, shipped};

/// Eight by four pixels, each four times as bright as white.
fn radiance() -> Vec<u8> {
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n";
    [&header[..], &[128, 128, 128, 131].repeat(32)].concat()
}

fn packed(game: &Game, path: &str) -> Vec<u8> {
    Vfs::mount([game.path("out/game.rpack")]).unwrap().read(path).unwrap().to_vec()
}

/// As a reader that we did not write sees it.
fn header(file: &[u8]) -> ktx2::Header {
    ktx2::Reader::new(file).unwrap().header()
}

fn format(game: &Game, path: &str) -> Format {
    header(&packed(game, path)).format.unwrap()
}

fn texture<'a>(report: &'a Report, source: &str) -> &'a TextureReport {
    report.textures.iter().find(|texture| texture.source == source).expect(source)
}

#[test]
fn a_bare_rule_gives_each_targets_format_and_other_images_stay() {
    let game = Game::new();
    game.paint("env/wall.png", 1);
    game.write("env/sky.HDR", radiance());
    game.write("env/notes.txt", "no image");
    game.settings(r#""textures": [{"match": "env"}]"#);
    for (target, color, hdr) in [
        (Target::Lysa, Format::BC7_SRGB_BLOCK, Format::BC6H_UFLOAT_BLOCK),
        (Target::Desktop, Format::BC7_SRGB_BLOCK, Format::BC6H_UFLOAT_BLOCK),
        (Target::Mobile, Format::ASTC_4x4_SRGB_BLOCK, Format::E5B9G9R9_UFLOAT_PACK32),
    ] {
        let report = game.cook(Output::Eager).target(target).strict(true).run().unwrap();
        assert_eq!([format(&game, "env/wall.png"), format(&game, "env/sky.HDR")], [color, hdr]);
        assert_eq!(header(&packed(&game, "env/wall.png")).level_count, 6);
        assert_eq!(texture(&report, "env/wall.png").gpu_bytes, 16 * (64 + 16 + 4 + 3));
        for path in ["ui/hud.png", "env/notes.txt"] {
            assert_eq!(packed(&game, path), fs::read(game.asset(path)).unwrap());
        }
        assert_eq!(Vec::from_iter(game.output().into_keys()), ["game.rpack"]);
    }
}

#[test]
fn later_rules_and_then_the_targets_own_override_setting_by_setting() {
    let game = Game::new();
    ["env/wall.png", "env/mask.png", "env/logo.png"].iter().for_each(|path| game.paint(path, 1));
    game.write("env/sky.hdr", radiance());
    game.settings(
        r#""textures": [{"match": "env/*.png", "format": "bc1", "mips": false, "rdo": 0},
                        {"match": "env/mask.png", "format": "bc4", "quality": "best"},
                        {"match": "env/logo.png", "convert": false},
                        {"match": "env/sky.hdr", "cube": true}],
           "targets": {"mobile": {"ignore": ["audio"], "budgets": {"*": "1 MB"},
               "models": [{"match": "**", "max_size": 16, "format": "astc8x8"}],
               "textures": [{"match": "env/wall.png", "format": "astc8x8", "max_size": 16}]}}"#,
    );
    let report = game.cook(Output::Eager).target(Target::Desktop).run().unwrap();
    assert_eq!(format(&game, "env/wall.png"), Format::BC1_RGB_SRGB_BLOCK);
    assert_eq!(format(&game, "env/mask.png"), Format::BC4_UNORM_BLOCK);
    assert_eq!(header(&packed(&game, "env/sky.hdr")).face_count, 6);
    assert!(packed(&game, "env/logo.png").starts_with(b"\x89PNG"));
    assert_eq!(texture(&report, "models/bumps.png").size, (32, 32));
    assert_eq!(shipped(&report, "audio/"), ["theme.ogg"]);

    let report = game.cook(Output::Eager).target(Target::Mobile).run().unwrap();
    let wall = header(&packed(&game, "env/wall.png"));
    assert_eq!(wall.format, Some(Format::ASTC_8x8_SRGB_BLOCK));
    assert_eq!((wall.pixel_width, wall.level_count), (16, 1));
    assert_eq!(format(&game, "env/mask.png"), Format::ASTC_4x4_UNORM_BLOCK);
    assert_says(&report.notes[1], &["bc4", "passed over"]);
    assert_eq!(texture(&report, "models/bumps.png").size, (16, 16));
    assert!(shipped(&report, "audio/").is_empty());
}

#[test]
fn no_pixel_that_another_file_counts_is_moved() {
    let game = Game::new();
    game.paint_square("shared/ground.png", 1, 37);
    game.settings(r#""textures": [{"match": "**", "max_size": 37}]"#);
    for target in [Target::Desktop, Target::Mobile] {
        game.cook(Output::Eager).target(target).run().unwrap();
        let ground = header(&packed(&game, "shared/ground.png"));
        assert_eq!((ground.pixel_width, ground.pixel_height), (37, 37));
    }
    assert_eq!(format(&game, "fonts/score.v2.png"), Format::ASTC_4x4_UNORM_BLOCK);

    game.paint("loose.png", 1);
    game.settings(r#""textures": [{"match": "**", "max_size": 16}]"#);
    let faults = game.faults(false);
    assert_eq!(
        Vec::from_iter(faults.iter().map(|fault| &fault.file)),
        ["bat/bat.png", "fonts/score.v2.png", "forest/clé.png", "shared/ground.png", "ui/hud.png"]
    );
    assert_says(&faults[3], &["\"max_size\" would", "shared/ground.tsj", "\"max_size\":37"]);
    assert_eq!(game.cook(Output::Eager).run().unwrap_err().faults(), faults);
}

#[test]
fn a_models_image_is_cooked_only_if_it_ships_and_no_gltf_needs_it() {
    let game = Game::new();
    game.settings(r#""textures": [{"match": "models/*.png"}]"#);
    let report = game.cook(Output::Eager).run().unwrap();
    assert_eq!(shipped(&report, "models/"), ["ship.assets"]);
    assert_says(&report.warnings[0], &["\"models/*.png\"", "no image that ships", "\"keep\""]);
    let model = packed(&game, "models/ship.assets");

    game.settings(r#""keep": ["models/bumps.png"], "textures": [{"match": "models/*.png"}]"#);
    game.cook(Output::Eager).strict(true).run().unwrap();
    assert_eq!(format(&game, "models/bumps.png"), Format::BC7_SRGB_BLOCK);
    assert_eq!(packed(&game, "models/ship.assets"), model);

    let report = game.cook(Output::Eager).convert(false).strict(true).run().unwrap();
    assert!(packed(&game, "models/bumps.png").starts_with(b"\x89PNG"));
    assert_says(&report.notes[0], &["models/bumps.png: stays", SHIP]);
}

#[test]
fn check_names_each_bad_setting_and_image() {
    let game = Game::new();
    game.write("env/sky.hdr", radiance());
    game.write("env/empty.png", "");
    for (members, phrase) in [
        (r#""textures": [{"match": "ui", "mode": "colour"}]"#, "none of color, linear"),
        (r#""textures": [{"match": "ui", "format": "etc2"}]"#, "none of auto, bc1"),
        (r#""textures": [{"match": "ui", "rdo": -1}]"#, "-1 is not a number, 0 or more"),
        (r#""textures": [{"match": "ui", "mipmaps": true}]"#, "unknown field `mipmaps`"),
        (r#""textures": [{"match": "UI/**"}]"#, "write \"ui/**\""),
        (r#""textures": [{"match": "audio"}]"#, "matches no image"),
        (r#""textures": [{"match": "ui", "format": "bc5", "mode": "color"}]"#, "bc5 holds no"),
        (r#""textures": [{"match": "env/*.hdr", "format": "bc7"}]"#, "would clip"),
        (r#""textures": [{"match": "env/*.png"}]"#, "env/empty.png: cannot be made a texture"),
        (r#""targets": {"phone": {}}"#, "none of lysa, desktop, mobile"),
        (r#""targets": {"mobile": {"models": [{"match": "**", "rdo": "x"}]}}"#, "x is not a"),
        (r#""models": [{"match": "**", "bounds": {"positions": 0}}]"#, "none of position"),
    ] {
        game.settings(members);
        let faults = game.faults(false);
        assert_eq!(faults.len(), 1, "{members}: {faults:?}");
        assert_says(&faults[0], &[phrase]);
    }
    game.settings(r#""targets": {"mobile": {"textures": [{"match": "env/*.png"}]}}"#);
    let passes = |target| Check::new(game.asset("")).target(target).run().unwrap().passed();
    assert_eq!([Target::Desktop, Target::Mobile].map(passes), [true, false]);
}

#[test]
fn an_image_is_cooked_again_only_when_it_or_its_settings_change() {
    let game = Game::new();
    game.settings(r#""textures": [{"match": "{ui,bat}"}]"#);
    let rebuilt = || {
        let report = game.cook(Output::Lazy).run().unwrap();
        Vec::from_iter(report.rebuilt.iter().map(|it| format!("{}: {}", it.what, it.reason)))
    };
    rebuilt();
    assert!(rebuilt().is_empty());
    game.paint("ui/hud.png", 9);
    assert_eq!(rebuilt(), ["ui/hud.png: ui/hud.png changed", "boot.data: ui/hud.png changed"]);
    game.settings(r#""textures": [{"match": "{ui,bat}"}, {"match": "bat", "mips": false}]"#);
    assert_eq!(rebuilt()[0], "bat/bat.png: mips changed from true to false");

    game.settings(r#""textures": [{"match": "ui"}], "budgets": {"boot": 1000}"#);
    let error = game.cook(Output::Lazy).run().unwrap_err();
    assert_eq!(error.faults()[0].kind, FaultKind::Budget);
}

#[test]
fn a_watched_loose_build_covers_the_source_and_outlives_a_broken_image() {
    let game = Game::new();
    game.settings(r#""textures": [{"match": "ui"}]"#);
    let mut watch = game.cook(Output::Loose).watch().unwrap();
    watch.poll().unwrap().unwrap();
    let mut rebuild = || watch.poll().or_else(|| watch.poll()).unwrap();
    let good = game.output().remove("ui/hud.png").unwrap();
    assert_eq!(header(&good).format, Some(Format::BC7_SRGB_BLOCK));

    game.write("ui/hud.png", b"\x89PNG");
    assert!(matches!(rebuild(), Err(Error::Incomplete(_))));
    assert_eq!(game.output()["ui/hud.png"], good);

    game.paint("ui/hud.png", 9);
    rebuild().unwrap();
    assert_ne!(game.output()["ui/hud.png"], good);

    game.settings(r#""textures": []"#);
    rebuild().unwrap();
    assert!(!game.output().keys().any(|path| path.starts_with("ui/")));
}

#[test]
fn the_report_has_downloads_gpu_memory_savings_and_sources() {
    let game = Game::new();
    // Large enough for frames of their own.
    game.paint_square("models/hull paint.png", 0, 384);
    game.paint_square("models/bumps.png", 5, 384);
    game.paint_large("env/wall.png", 3);
    game.write("env/wall.png.import", "[remap]");
    game.write("models/ship.BLEND", "");
    game.settings(r#""textures": [{"match": "env"}, {"match": "ui", "convert": false}]"#);
    let cook = game.cook(Output::Eager).target(Target::Desktop).report(game.path("r.html"));
    let report = cook.run().unwrap();

    let [flat, noisy, wall] = ["models/hull paint.png", "models/bumps.png", "env/wall.png"]
        .map(|it| texture(&report, it));
    let ship = &report.models[0];
    assert!(flat.stored_bytes * 10 < noisy.stored_bytes, "{flat:?} {noisy:?}");
    let rest = ship.stored_bytes - flat.stored_bytes - noisy.stored_bytes;
    assert!(rest < 1000, "{rest}");
    assert!(ship.gpu_bytes > flat.gpu_bytes + noisy.gpu_bytes);
    assert_eq!((ship.triangles, ship.psnr), (1, noisy.psnr));
    let file = report.files.iter().find(|file| file.path == "env/wall.png").unwrap();
    assert!(wall.stored_bytes.abs_diff(file.stored_bytes) < 4 && wall.psnr.is_some());

    let savings = Vec::from_iter(report.savings.iter().map(|it| (&*it.path, it.saved_bytes())));
    let paths = ["bat/bat.png", "fonts/score.v2.png", "forest/clé.png", "shared/ground.png"];
    assert_eq!(savings, paths.map(|path| (path, 4 * 1365 - 16 * 87)));
    let sources = Vec::from_iter(report.shipped_sources().map(|file| &file.path));
    assert_eq!(sources, ["env/wall.png.import", "models/ship.BLEND"]);
    assert_says(report.to_html(), &["would save <b>15.9 KiB", "look like sources</h2>"]);
    assert_says(&report, &["ships 2 files of an editor's own"]);
    assert_eq!(cook.run().unwrap().to_html(), report.to_html());
}

#[test]
fn a_models_rdo_and_bounds_are_settings() {
    let game = Game::new();
    game.paint_large("models/hull paint.png", 1);
    // A closed shape with a low peak, since open edges and outermost points are not rounded.
    let corners = [[0_f32, 0., 1.], [1., 0., 0.], [0., 1., 0.], [0.3123, 0.3345, 0.3987]];
    let positions = [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3].map(|at| corners[at]).concat();
    game.write("models/ship.bin", Vec::from_iter(positions.iter().flat_map(|it| it.to_le_bytes())));
    let model = MODEL.replace("\"count\": 3", "\"count\": 12").replace("60}", "144}");
    game.write(SHIP, model.replace("[1, 1, 0]", "[1, 1, 1]"));
    let cook = |rule: &str| {
        game.settings(&format!(r#""models": [{{"match": "**", {rule}}}]"#));
        game.cook(Output::Eager).target(Target::Desktop).run().unwrap().models.remove(0)
    };
    let exact = cook(r#""rdo": 0, "bounds": {"position": 0}"#);
    let coarse = cook(r#""rdo": 8, "bounds": {"position": 0.01}"#);
    assert_eq!(exact.position_error, Some(0.0));
    assert!(coarse.position_error.is_some_and(|error| 0.0 < error && error < 0.02), "{coarse:?}");
    assert!(coarse.stored_bytes < exact.stored_bytes, "{coarse:?} {exact:?}");
}

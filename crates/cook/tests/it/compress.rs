use std::fs;

use lysa_cook::{Compression, Cook, Output, Target};
use lysa_lazy_packs::{WASM_READER, WASM_READER_FILE_NAME};
use lysa_vfs::Vfs;

use crate::game::{Game, MODEL, assert_says, tree};

const COMPRESSIONS: [Compression; 2] = [Compression::Framed, Compression::LysaZstd];

/// Its model has textures large enough for their frames to be cached, and a twin that shares them.
fn game() -> Game {
    let game = Game::new();
    game.paint_large("models/hull paint.png", 1);
    game.paint_large("models/bumps.png", 2);
    game.write("models/twin.gltf", MODEL.replace("Hull", "Twin"));
    game
}

fn mount(game: &Game) -> Vfs {
    let names = game.output().into_keys();
    let packs = names.filter(|name| name.ends_with(".data") || name.ends_with(".rpack"));
    Vfs::mount(packs.map(|name| game.path("out").join(name)).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_compressed_build_gives_back_the_plain_builds_files() {
    let game = game();
    let plain = game.cook(Output::Eager).run().unwrap();
    let vfs = mount(&game);
    let files: Vec<_> = plain.files.iter().map(|it| vfs.read(&it.path).unwrap().to_vec()).collect();
    drop(vfs);
    for compression in COMPRESSIONS {
        for output in [Output::Eager, Output::Lazy] {
            let decoder = (output == Output::Lazy).then_some(WASM_READER);
            let cook = game.cook(output).compression(compression);
            let report = cook.run().unwrap();
            let vfs = mount(&game);
            for (file, content) in report.files.iter().zip(&files) {
                assert!(vfs.read(&file.path).unwrap() == *content, "{}", file.path);
            }
            let (stored, raw) = (report.kinds[0].stored_bytes, report.kinds[0].bytes);
            assert!(0 < stored && stored < raw, "{stored} of {raw}");
            assert_eq!(game.output().get(WASM_READER_FILE_NAME).map(Vec::as_slice), decoder);

            let again = cook.run().unwrap();
            assert!(!again.changed && again.kinds[0].stored_bytes == stored);
        }
    }
}

#[test]
fn a_page_holds_compressed_packs_and_their_decoder() {
    let game = game();
    game.write("../play.html", "<p>");
    let cook = game.cook(Output::LazyPage(game.path("play.html")));
    cook.compression(Compression::Framed).run().unwrap();
    let page = String::from_utf8(game.output().remove("play.html").unwrap()).unwrap();
    // The magic numbers of both, in base64.
    assert_says(page, &["\"world_3d.data\">iUZSQU1F", "\"lysa-packs.wasm\">AGFzb"]);
}

#[test]
fn the_desktop_target_writes_version_2_in_a_framed_pack() {
    let game = game();
    game.edit("models/twin.gltf", "\"mesh\": 0", "\"mesh\": 0, \"extras\": {\"hp\": 3}");
    let version = || mount(&game).read("models/twin.assets").unwrap()[8];
    assert_eq!(game.cook(Output::Eager).run().unwrap().warnings.len(), 1);
    assert_eq!(version(), 1);

    let report = game.cook(Output::Eager).target(Target::Desktop).strict(true).run().unwrap();
    assert_says(&report.rebuilt[0].reason, &["target changed from lysa to desktop"]);
    assert!(game.output()["game.rpack"].starts_with(&lysa_rpack::FRAMED_MAGIC));
    assert_eq!(version(), 2);
}

#[test]
fn the_report_tells_what_is_shared() {
    let game = game();
    let report = game.cook(Output::Eager).compression(Compression::Framed).run().unwrap();
    let model = |path| report.files.iter().find(|file| file.path == path).unwrap();
    let (ship, twin) = (model("models/ship.assets"), model("models/twin.assets"));
    assert!(twin.stored_bytes * 10 < ship.stored_bytes, "{ship:?} {twin:?}");
    assert!(twin.shared_bytes * 10 > ship.stored_bytes * 9, "{ship:?} {twin:?}");
    assert_says(report.to_html(), &["share the most with others</h2>", "equal data once saves"]);
}

#[test]
fn a_recook_reads_no_unchanged_top_level_and_gives_a_cold_cooks_bytes() {
    for compression in COMPRESSIONS {
        let game = game();
        // Shorter runs share frames with the changed ones, and so are read again.
        game.paint_square("models/hull paint.png", 1, 256);
        game.paint_large("models/sail.png", 3);
        game.edit("models/twin.gltf", "hull%20paint", "sail");
        let cook = game.cook(Output::Eager).compression(compression);
        cook.run().unwrap();
        // A read of the ship's first level would find this, and convert it again.
        damage(&game, "models");
        game.paint_large("models/sail.png", 4);
        let report = cook.run().unwrap();
        let rebuilt: Vec<_> = report.rebuilt.iter().map(|it| &it.what).collect();
        assert_eq!(
            rebuilt,
            ["models/twin.assets", "models/twin.assets, texture paint", "game.rpack"]
        );

        Cook::new(game.asset(""), game.path("cold")).compression(compression).run().unwrap();
        assert!(game.output() == tree(&game.path("cold")));
    }
}

#[test]
fn damaged_frames_and_models_are_made_again() {
    for compression in COMPRESSIONS {
        let game = game();
        let cook = game.cook(Output::Eager).compression(compression);
        cook.run().unwrap();
        let sound = game.output();
        for shelves in [&["frames"][..], &["frames", "models"]] {
            shelves.iter().for_each(|shelf| damage(&game, shelf));
            fs::remove_dir_all(game.path("out")).unwrap();
            cook.run().unwrap();
            assert!(game.output() == sound);
        }
    }
}

fn damage(game: &Game, shelf: &str) {
    let shelf = game.path("cache").join(shelf);
    let entries = tree(&shelf);
    assert!(!entries.is_empty());
    for (name, mut entry) in entries {
        let place = entry.len() / 4;
        entry[place] ^= 1;
        fs::write(shelf.join(name), entry).unwrap();
    }
}

//! The asset source.

use std::io::SeekFrom;
use std::path::Path;

use bevy::asset::io::{AssetReaderError, AssetSourceId};
use bevy::asset::{AssetMetaCheck, AssetPath, AsyncReadExt, AsyncSeekExt, LoadedFolder};
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::tasks::futures_lite::StreamExt;
use bevy_lysa::vfs::MemorySource;
use bevy_lysa::{GameFiles, LysaPlugin};

use crate::headless::{Game, unstarted};
use crate::project::{COURTYARD, Project};

fn read(game: &Game, path: &str) -> Result<String, AssetReaderError> {
    let (server, mut bytes) = (game.server(), Vec::new());
    let source = server.get_source(AssetSourceId::Default).unwrap();
    block_on(block_on(source.reader().read(Path::new(path)))?.as_mut().read_to_end(&mut bytes))?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn pack_of(name: &str, arguments: &[&str]) -> (Project, std::path::PathBuf) {
    let project = Project::new();
    project.write(&format!("assets/text/{name}.txt"), name).write("assets/text/all.txt", name);
    let pack = project.cook("build", arguments).join("game.rpack");
    (project, pack)
}

#[test]
fn every_kind_of_layer_is_read_and_listed_as_one_tree() {
    let ((project, plain), (_kept, framed)) =
        (pack_of("plain", &[]), pack_of("framed", &["--compress"]));
    project.write("mods/text/all.txt", "mod").write("mods/text/all.txt.meta", "()");
    project.write("mods/text/.wh.gone.txt", "").write("mods/text/.hidden", "");
    let memory = [("text/memory.txt", "memory"), ("text/gone.txt", ""), ("text/a #1/b.txt", "b")];
    let game = Game::new(
        (LysaPlugin::new().optional(project.path("absent")).optional(project.path("mods")))
            .mount(plain)
            .mount(framed)
            .embedded(include_bytes!("mod.zip").as_slice())
            .source("memory", MemorySource::from_files(memory).unwrap()),
    );
    for name in ["plain", "framed", "zip", "memory"] {
        assert_eq!(read(&game, &format!("text/{name}.txt")).unwrap(), name);
    }
    for path in ["text/all.txt", "text\\all.txt", "./text/../text/all.txt"] {
        assert_eq!(read(&game, path).unwrap(), "mod");
    }
    assert_eq!(read(&game, "text/a #1/b.txt").unwrap(), "b");
    assert_eq!(
        game.world().resource::<GameFiles>().origin("text/all.txt").unwrap().shadowed.len(),
        3
    );

    let server = game.server();
    let reader = server.get_source(AssetSourceId::Default).unwrap().reader();
    let listed: Vec<_> =
        block_on(block_on(reader.read_directory(Path::new("text"))).unwrap().collect());
    let expected = ["a #1", "all.txt", "framed.txt", "memory.txt", "plain.txt", "zip.txt"];
    assert_eq!(listed, expected.map(|name| Path::new("text").join(name)));
    for (path, is_directory) in [("", true), ("text", true), ("text/zip.txt", false)] {
        assert_eq!(block_on(reader.is_directory(Path::new(path))), Ok(is_directory));
    }

    let meta = block_on(reader.read_meta_bytes(Path::new("text/plain.txt")));
    assert_eq!(meta, Err(AssetReaderError::NotFound("text/plain.txt.meta".into())));
    assert_eq!(block_on(reader.read_meta_bytes(Path::new("text/all.txt"))).unwrap(), b"()");
    assert_eq!(
        read(&game, "text/gone.txt"),
        Err(AssetReaderError::NotFound("text/gone.txt".into()))
    );
    let misspelt = read(&game, "text/Plain.txt").unwrap_err().to_string();
    assert!(misspelt.contains("did you mean text/plain.txt"), "{misspelt}");

    let (mut file, mut end) =
        (block_on(reader.read(Path::new("text/framed.txt"))).unwrap(), [0; 3]);
    assert_eq!(block_on(file.as_mut().read_to_end(&mut Vec::new())).unwrap(), 6);
    let file = file.seekable().unwrap();
    assert_eq!(block_on(file.seek(SeekFrom::Current(-3))).unwrap(), 3);
    block_on(file.read_exact(&mut end)).unwrap();
    assert_eq!(&end, b"med");
}

#[test]
fn a_layer_that_cannot_be_opened_ends_the_app_with_an_error() {
    let project = Project::new();
    project.write("damaged.zip", "no archive");
    for layers in [
        LysaPlugin::new().mount(project.path("absent.rpack")),
        LysaPlugin::new().packs(project.path("absent")),
        LysaPlugin::new().optional(project.path("damaged.zip")),
    ] {
        let mut game = Game::new(layers);
        game.update();
        assert_eq!(game.should_exit(), Some(AppExit::error()));
    }
    let mut late = App::new();
    late.add_plugins((MinimalPlugins, AssetPlugin::default(), LysaPlugin::new()));
    assert_eq!(Game::start(late).should_exit(), Some(AppExit::error()));
}

#[test]
fn a_server_without_models_or_images_can_use_the_source() {
    let mut app = App::new();
    let files = MemorySource::from_files([("rules.txt", "none")]).unwrap();
    app.add_plugins((LysaPlugin::new().source("", files), MinimalPlugins, AssetPlugin::default()));
    let mut game = Game::start(app);
    game.update();
    assert_eq!((read(&game, "rules.txt").unwrap().as_str(), game.should_exit()), ("none", None));
}

/// Only a cooked model has mips.
fn is_cooked(game: &Game, model: &Handle<Gltf>) -> bool {
    let material = game.asset(&game.asset(model).named_materials["Pavé"]);
    game.asset(material.base_color_texture.as_ref().unwrap()).texture_descriptor.mip_level_count > 1
}

#[test]
fn cooked_and_uncooked_files_load_under_their_names_whatever_the_meta_check() {
    let project = Project::new();
    project.copy(COURTYARD, "assets/a/yard.glb").copy(COURTYARD, "assets/modded.glb");
    project.write("assets/asset-cook.json", r#"{"version":1,"textures":[{"match":"a/*.png"}]}"#);
    project.paint("assets/a/wall.png", [64, 64], [255; 4]).paint(
        "assets/icon.png",
        [64, 64],
        [255; 4],
    );
    project.copy(COURTYARD, "mods/modded.glb").copy(COURTYARD, "under/a/yard.glb");
    let build = project.cook("build", &[]);
    for meta_check in [AssetMetaCheck::Always, AssetMetaCheck::Never] {
        let is_checked = matches!(meta_check, AssetMetaCheck::Always);
        let layers = LysaPlugin::new().mount(project.path("mods")).packs(&build);
        let app =
            unstarted(layers.mount(project.path("under")), AssetPlugin { meta_check, ..default() });
        // As a resource's `FromWorld` would, before any loader is there.
        let early = is_checked.then(|| app.world().load_asset::<Gltf>("a/yard.glb"));
        let mut game = Game::start(app);
        if let Some(early) = early {
            game.outcome(early).unwrap();
        }
        for (path, cooked) in [
            ("a/yard.glb", true),
            ("a/yard.assets", true),
            ("modded.glb", false),
            ("modded.assets", true),
        ] {
            let model = game.load(path);
            assert_eq!(is_cooked(&game, &model), cooked, "{path}");
        }
        for (path, levels) in [("a/wall.png", 7), ("icon.png", 1)] {
            let image = game.load::<Image>(path);
            assert_eq!(game.asset(&image).texture_descriptor.mip_level_count, levels, "{path}");
        }
        let folder = game.outcome::<LoadedFolder>(game.server().load_folder("a")).unwrap();
        let paths = game.asset(&folder).handles.iter().map(|handle| handle.path().unwrap());
        assert!(paths.eq(&["a/wall.png", "a/yard.assets", "a/yard.glb"].map(AssetPath::from)));
    }
}

//! Both modes on the pack that Sparky's own tool wrote, and the sources that it wrote it from.

use std::io::Cursor;
use std::path::PathBuf;

use lysa_decode::audio::{SampleFormat, StreamOptions};
use lysa_decode::skap::Assets;
use lysa_decode::{Bytes, ErrorKind, Vfs};
use lysa_vfs::MemorySource;

const IMAGES: [&str; 4] = ["icon", "images/loading-controls", "images/7mm/icon", "images/akm/icon"];
const SOUNDS: [&str; 6] =
    ["7mm/equip", "7mm/reload", "7mm/shoot", "akm/equip", "akm/reload", "akm/shoot"];

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/skap").join(name)
}

fn pack_bytes() -> Bytes {
    std::fs::read(fixture("sparky/assets.skap")).unwrap().into()
}

fn sources() -> Assets {
    Assets::from_sources(Vfs::mount([fixture("sparky")]).unwrap())
}

#[test]
#[allow(unsafe_code)]
fn every_way_of_opening_the_pack_agrees_with_the_sources() {
    let (sources, file) = (sources(), fixture("sparky/assets.skap"));
    let stream = Vfs::mount([fixture("sparky")]).unwrap().open("assets.skap").unwrap();
    // SAFETY: nothing writes to a fixture.
    let mapped = unsafe { Assets::map(&file) };
    assert_eq!(sources.build_version(), None);
    for packed in
        [Assets::open(&file), Assets::from_bytes(pack_bytes()), Assets::from_stream(stream), mapped]
    {
        let packed = packed.unwrap();
        assert_eq!(packed.build_version().unwrap().get(), 202612250523);
        for name in IMAGES.map(|name| format!("app://assets/{name}.png")) {
            assert_eq!(packed.image(&name).unwrap(), sources.image(&name).unwrap());
        }
        for name in SOUNDS.map(|name| format!("assets/sounds/{name}.wav")) {
            assert_eq!(packed.sound(&name).unwrap(), sources.sound(&name).unwrap());
        }
        let menu = [&packed, &sources].map(|assets| assets.sound("assets/music/menu.mp3").unwrap());
        assert_eq!(
            menu.map(|sound| (sound.format(), sound.sample_rate())),
            [(SampleFormat::F32, 44100); 2]
        );
    }
}

#[test]
fn a_pack_in_memory_is_not_copied() {
    let bytes = pack_bytes();
    let image = Assets::from_bytes(bytes.clone()).unwrap().image("assets/icon.png").unwrap();
    assert_eq!(image.pixels().as_ptr(), bytes[6016..].as_ptr());
}

#[test]
fn audio_that_was_packed_as_a_sound_plays_as_music() {
    let play = |assets: Assets| {
        let music = assets.music("assets/sounds/akm/shoot.wav").unwrap();
        let mut samples = [0.0; 32];
        let count = music.stream(&StreamOptions::default()).unwrap().read(&mut samples).unwrap();
        samples[..count].to_vec()
    };
    let packed = play(Assets::from_bytes(pack_bytes()).unwrap());
    assert_eq!((packed.len(), packed), (26, play(sources())));
}

#[test]
fn an_id3_tag_does_not_change_the_format_of_a_sound() {
    let plain = crate::support::fixture("sweep.flac");
    let tagged = [&b"ID3\x03\0\0\0\0\0\x10"[..], &[0; 16], &plain].concat();
    let files = crate::support::files([("plain.flac", plain), ("tagged.flac", tagged.into())]);
    let assets = Assets::from_sources(files);
    let tagged = assets.sound("tagged.flac").unwrap();
    assert_eq!(tagged.format(), SampleFormat::I16);
    assert_eq!(tagged, assets.sound("plain.flac").unwrap());
}

#[test]
fn a_missing_asset_gets_a_hint() {
    let packed = Assets::from_bytes(pack_bytes()).unwrap();
    for (name, hint) in [
        ("assets/Icon.png", "did you mean assets/icon.png?"),
        ("images/7mm/icon.png", "did you mean assets/images/7mm/icon.png?"),
        ("assets/sounds/akm/shoot.wav", "it holds this file as sound, so load it with `sound`"),
    ] {
        let error = packed.image(name).unwrap_err();
        assert_eq!(error.to_string(), format!("{name}: the pack has no such image; {hint}"));
        assert_eq!(error.kind(), ErrorKind::NotFound);
    }
    for assets in [packed, sources()] {
        assert_eq!(assets.model("absent.glb").unwrap_err().kind(), ErrorKind::NotFound);
    }
}

#[test]
fn a_bad_pack_is_refused_on_opening() {
    let carbon = Assets::open(fixture("carbon.skap")).unwrap_err();
    assert_eq!(carbon.kind(), ErrorKind::Unsupported);
    assert!(carbon.to_string().contains("carbon.skap: this is Carbon's"), "{carbon}");
    let cut = Assets::from_stream(Cursor::new(pack_bytes().slice(..20_000))).unwrap_err();
    assert_eq!(cut.downcast_ref::<skap::Error>().unwrap().kind(), skap::ErrorKind::OutOfBounds);
    assert_eq!(Assets::open(fixture("absent.skap")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn models_need_a_converter_and_are_checked_like_spir_v() {
    let vfs = Vfs::new(
        MemorySource::from_files([("a.glb", "glTF"), ("a.spv", "text"), ("a.frag", "text")])
            .unwrap(),
    );
    let plain = Assets::from_sources(vfs.clone());
    assert_eq!(plain.model("a.glb").unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(plain.shader("a.spv").unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(plain.shader("a.frag").unwrap(), "text");

    let unconverted = Assets::from_sources_with(vfs, |vfs, name| vfs.read(name).map(Vec::from));
    assert!(
        unconverted
            .model("a.glb")
            .unwrap_err()
            .downcast_ref::<lysa_assets_format::ParseError>()
            .is_some()
    );
}

#[test]
fn audio_that_was_packed_as_music_loads_as_the_same_sound() {
    for name in ["sweep.ogg", "sweep.flac"] {
        let file = crate::support::fixture(name);
        let options = skap::WriteOptions::new("202405201829".parse().unwrap());
        let names = [(skap::Kind::Music, name)];
        let mut writer = skap::Writer::new(Cursor::new(Vec::new()), names, &options).unwrap();
        writer.write_bytes(name, &file).unwrap();
        let packed = Assets::from_bytes(writer.finish().unwrap().into_inner()).unwrap();
        let sources = Assets::from_sources(crate::support::files([(name, file)]));
        assert_eq!(packed.sound(name).unwrap(), sources.sound(name).unwrap());
    }
}

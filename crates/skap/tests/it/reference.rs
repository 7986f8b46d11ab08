use std::io::Cursor;

use skap::{
    ErrorKind, Index, Info, Kind, Pack, PixelFormat, ReadError, Reader, SampleFormat, WriteOptions,
    Writer,
};

use crate::{finish, fixture, patched};

#[test]
fn sparkys_pack_is_read() {
    let bytes = fixture("sparky/assets.skap");
    let pack = Pack::parse(&bytes).unwrap();
    assert_eq!(pack.build_version().get(), 202612250523);
    assert_eq!(pack.records().count(), 11);

    let controls = pack.find(Kind::Image, "assets/images/loading-controls.png").unwrap();
    let Info::Image(image) = controls.info else { panic!("{controls:?}") };
    assert_eq!(
        (image.width, image.height, image.format, controls.size),
        (5, 3, PixelFormat::RGBA8, 60)
    );
    assert_eq!(pack.blob(&controls).unwrap()[..4], [0x02, 0x00, 0x20, 0xff]);

    let reload = pack.find(Kind::Sound, "assets/sounds/7mm/reload.wav").unwrap();
    let Info::Sound(sound) = reload.info else { panic!("{reload:?}") };
    assert_eq!(
        (sound.frame_count, sound.sample_rate, sound.channels, sound.format),
        (9, 22050, 2, SampleFormat::I16)
    );
    assert_eq!(pack.blob(&reload).unwrap(), &fixture("sparky/assets/sounds/7mm/reload.wav")[44..]);

    let menu = pack.find(Kind::Sound, "assets/music/menu.mp3").unwrap();
    assert!(matches!(menu.info, Info::Sound(sound) if sound.format == SampleFormat::F32));
}

#[test]
fn a_16_bit_sound_written_as_wav_is_its_source_file() {
    let bytes = fixture("sparky/assets.skap");
    let pack = Pack::parse(&bytes).unwrap();
    for entry in pack.records().filter(|entry| entry.name.ends_with("reload.wav")) {
        let (Info::Sound(sound), mut wav) = (entry.info, Vec::new()) else { panic!("{entry:?}") };
        sound.write_wav(pack.blob(&entry).unwrap(), &mut wav).unwrap();
        assert_eq!(wav, fixture(&format!("sparky/{}", entry.name)));
    }
}

#[test]
fn writing_its_contents_again_gives_the_same_bytes() {
    let bytes = fixture("sparky/assets.skap");
    let pack = Pack::parse(&bytes).unwrap();
    let mut options = WriteOptions::new(pack.build_version());
    options.padding_cap = 0;
    let names = pack.records().map(|entry| (entry.kind(), entry.name));
    let mut writer = Writer::new(Cursor::default(), names, &options).unwrap();
    assert_eq!(writer.misdirected().count(), 3);
    for entry in pack.records() {
        let blob = pack.blob(&entry).unwrap();
        match entry.info {
            Info::Image(image) => writer.write_image(entry.name, image.width, image.height, blob),
            Info::Sound(sound) => writer.write_sound(
                entry.name,
                sound.sample_rate,
                sound.channels,
                sound.format,
                blob,
            ),
            other => panic!("{other:?}"),
        }
        .unwrap();
    }
    assert!(finish(writer) == bytes);
}

#[test]
fn carbons_pack_is_refused_by_name() {
    let bytes = fixture("carbon.skap");
    let error = Pack::parse(&bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CarbonDialect);
    assert!(error.to_string().contains("Carbon"));
    assert!(
        matches!(Reader::new(Cursor::new(bytes)), Err(ReadError::Format(same)) if same == error)
    );
}

#[test]
fn what_sparky_ignores_is_ignored() {
    let clean = fixture("sparky/assets.skap");
    let mut untidy = patched(clean.clone(), 5, b"pad");
    untidy = patched(untidy, 32 + 100, b"\xffjunk after the name");
    untidy = patched(untidy, 32 + 525, b"pad");
    untidy = patched(untidy, 8, &20240520182900_u64.to_le_bytes());
    untidy.extend(b"trailing bytes");
    let index = |bytes| Index::new(&Pack::parse(bytes).unwrap()).unwrap();
    assert!(index(&clean).entries().eq(index(&untidy).entries()));
}

#[test]
fn images_of_fewer_channels_lose_their_filler_and_expand() {
    let last_image = 32 + 3 * 544;
    for (format, size, rgba) in [
        (1, 1, [4, 4, 4, 255]),
        (2, 2, [4, 4, 4, 0]),
        (4, 3, [4, 0, 0x40, 255]),
        (7, 4, [4, 0, 0x40, 255]),
    ] {
        let bytes = patched(fixture("sparky/assets.skap"), last_image + 524, &[format]);
        let pack = Pack::parse(&bytes).unwrap();
        let entry = pack.find(Kind::Image, "assets/images/akm/icon.png").unwrap();
        let Info::Image(image) = entry.info else { panic!("{entry:?}") };
        assert_eq!(entry.size, size);
        assert_eq!(*image.to_rgba8(pack.blob(&entry).unwrap()).unwrap(), rgba);
    }
}

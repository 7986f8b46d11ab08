//! A `.skap`: the readers of memory and of streams must agree, and the typed front must cope.

#![no_main]

use std::io::{self, Cursor};

use lysa_decode::skap::Assets;
use lysa_fuzz::{bytes, ok};
use skap::{BuildVersion, Index, Info, Pack, Reader};

lysa_fuzz::target!(|data: &[u8]| {
    ok(String::from_utf8_lossy(data).parse::<BuildVersion>());
    let in_memory = Pack::parse(data).and_then(|pack| Ok((pack, Index::new(&pack)?)));
    let (pack, index, mut reader) = match (in_memory, Reader::new(Cursor::new(data))) {
        (Ok((pack, index)), Ok(reader)) => (pack, index, reader),
        (Err(error), Err(same)) => return assert_eq!(error.to_string(), same.to_string()),
        disagreement => panic!("{disagreement:?}"),
    };
    let assets = Assets::from_bytes(bytes(data)).unwrap();
    for entry in index.entries() {
        let (name, blob) = (entry.name, pack.blob(&entry).unwrap());
        assert_eq!(pack.find(entry.kind(), name), Some(entry));
        assert_eq!(reader.read(entry.kind(), name).unwrap(), Some((entry, blob.to_vec())));
        if let Info::Sound(sound) = entry.info {
            ok(sound.write_wav(blob, io::sink()));
        }
        ok(assets.image(name));
        ok(assets.sound(name));
        ok(assets.music(name));
        ok(assets.model(name));
        ok(assets.shader(name));
    }
    lysa_cook::skap::Listing::from(index).to_string();
});

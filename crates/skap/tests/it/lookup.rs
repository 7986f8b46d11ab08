//! Our packs, through Sparky's lookup, written here straight from the bytes.

use std::io::Cursor;

use skap::{Index, Kind, Pack, SampleFormat, Writer};

use crate::{every_kind, finish, fixture, options, writer};

fn number(bytes: &[u8], at: usize) -> usize {
    u64::from_le_bytes(bytes[at..][..8].try_into().unwrap()) as usize
}

fn name_of(record: &[u8]) -> &[u8] {
    record.split(|&byte| byte == 0).next().unwrap()
}

fn sparky_finds<'a>(pack: &'a [u8], kind: Kind, name: &str) -> &'a [u8] {
    let (images, audio) = (number(pack, 16), number(pack, 24));
    let (skip, count) = if kind == Kind::Image { (0, images) } else { (images, audio) };
    let slot = |name: &[u8]| {
        name.iter().fold(0_u64, |h, &b| h.wrapping_mul(97).wrapping_add(b.into())) % count as u64
    };
    let mut records = pack[32..].chunks(544).skip(skip).take(count);
    records.rfind(|record| slot(name_of(record)) == slot(name.as_bytes())).unwrap()
}

fn wrong_lookups(bytes: &[u8]) -> Vec<String> {
    let index = Index::new(&Pack::parse(bytes).unwrap()).unwrap();
    let wrong = index
        .entries()
        .filter(|e| name_of(sparky_finds(bytes, e.kind(), e.name)) != e.name.as_bytes());
    wrong.map(|entry| entry.name.to_owned()).collect()
}

fn images(count: usize, padding_cap: usize) -> (Vec<u8>, Vec<String>) {
    let mut random = fastrand::Rng::with_seed(1);
    let names: Vec<String> =
        (0..count).map(|_| format!("assets/é/{:x}.png", random.u64(..))).collect();
    let mut options = options();
    options.padding_cap = padding_cap;
    let mut writer =
        Writer::new(Cursor::default(), names.iter().map(|name| (Kind::Image, name)), &options)
            .unwrap();
    names.iter().for_each(|name| writer.write_image(name, 1, 1, b"rgba").unwrap());
    let misdirected = writer.misdirected().map(String::from).collect();
    (finish(writer), misdirected)
}

#[test]
fn the_games_own_names_need_7_and_14_records() {
    let reference = fixture("sparky/assets.skap");
    assert_eq!(wrong_lookups(&reference).len(), 3);

    let names: Vec<_> = Pack::parse(&reference)
        .unwrap()
        .records()
        .map(|entry| (entry.kind(), entry.name))
        .collect();
    let mut writer = writer(&names);
    for &(kind, name) in &names {
        match kind {
            Kind::Image => writer.write_image(name, 1, 1, b"rgba").unwrap(),
            _ => writer.write_sound(name, 8000, 1, SampleFormat::I16, b"ss").unwrap(),
        }
    }
    let padded = finish(writer);
    assert_eq!((number(&padded, 16), number(&padded, 24)), (7, 14));
    assert_eq!(wrong_lookups(&padded), [""; 0]);
}

#[test]
fn padding_separates_many_names_and_is_not_listed() {
    let (bytes, misdirected) = images(250, options().padding_cap);
    assert_eq!((misdirected, wrong_lookups(&bytes)), (vec![], vec![]));
    assert_eq!(Index::new(&Pack::parse(&bytes).unwrap()).unwrap().entries().len(), 250);
}

#[test]
fn past_the_cap_nothing_is_added_and_the_victims_are_named() {
    let (bytes, misdirected) = images(100, 150);
    assert_eq!(number(&bytes, 16), 100);
    assert!(!misdirected.is_empty());
    assert_eq!(misdirected, wrong_lookups(&bytes));
}

#[test]
fn an_mp3_is_music_to_us_and_a_run_of_bytes_to_sparky() {
    let bytes = every_kind();
    let record = sparky_finds(&bytes, Kind::Sound, "m.mp3");
    let [frames, rate, bits, channels] = [512, 516, 520, 524]
        .map(|at| u32::from_le_bytes(record[at..][..4].try_into().unwrap()) as usize);
    assert_ne!(rate, 0);
    assert_eq!(&bytes[number(record, 528)..][..frames * channels * bits / 8], b"music");

    let pack = Pack::parse(&bytes).unwrap();
    assert_eq!(pack.find(Kind::Sound, "m.mp3"), None);
    assert_eq!(Index::new(&pack).unwrap().find(Kind::Sound, "m.mp3"), None);
}

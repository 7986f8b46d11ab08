//! Audio as real tools write it: what a player plays is taken, and what is cut off is not.

use std::time::Duration;

use lysa_decode::audio::{Music, SampleFormat, Sound, StreamOptions};
use lysa_decode::{Bytes, ErrorKind};

use crate::audio::{assert_close, decode, play, stream, wav, wav16};
use crate::support::*;

/// What rounding to 16 bits can change.
const ROUNDING: f32 = 1.0 / 32_768.0;
const SAMPLES: [i16; 4] = [1, -2, 300, -400];

fn samples(name: &str) -> Vec<f32> {
    decode(fixture(name)).unwrap().samples_f32().into_owned()
}

/// Decodes whole, and checks that the length, a seek and a loop of the stream agree.
#[track_caller]
fn decode_both_ways(file: impl Into<Bytes>) -> Sound {
    let file = file.into();
    let (sound, info) = (decode(file.clone()).unwrap(), Music::new(file.clone()).info().unwrap());
    assert_eq!(
        (info.frames, info.warnings.first()),
        (sound.frames() as u64, sound.warnings().first())
    );
    let (whole, channels) = (sound.samples_f32(), usize::from(sound.channels()));
    let mut music = stream(file, StreamOptions::default());
    for frame in [sound.frames() * 7 / 8, 0, sound.frames() / 3] {
        music.seek(Duration::from_secs(frame as u64) / sound.sample_rate()).unwrap();
        assert_close(&play(&mut music, whole.len()), &whole[frame * channels..], 1e-6);
    }
    if info.loop_frames.start == 0 {
        music.seek(Duration::ZERO).unwrap();
        music.set_looping(true);
        assert_close(&play(&mut music, whole.len() * 2), &whole.repeat(2), 0.0);
    }
    sound
}

#[test]
fn vorbis_of_any_channels_or_start_equals_another_decoders() {
    for name in ["uncoupled", "quad", "surround", "trimmed"] {
        let sound = decode_both_ways(fixture(&format!("audio/{name}.ogg")));
        assert_close(&sound.samples_f32(), &samples(&format!("audio/{name}.ogg.flac")), ROUNDING);
        assert!(sound.warnings().is_empty(), "{name}");
    }
}

#[test]
fn opus_equals_libopus() {
    for name in ["music", "speech", "surround", "quiet", "discrete", "ambisonic", "seven"] {
        let sound = decode_both_ways(fixture(&format!("audio/{name}.opus")));
        assert_eq!((sound.sample_rate(), sound.warnings()), (48_000, &[][..]), "{name}");
        assert_close(&sound.samples_f32(), &samples(&format!("audio/{name}.opus.flac")), ROUNDING);
    }
    let chained = decode_both_ways(fixture("audio/speech.opus").repeat(2));
    assert_eq!(*chained.samples_f32(), samples("audio/speech.opus").repeat(2));
}

/// Four discrete channels, with one byte of their header changed.
fn with_opus_head(at: usize, byte: u8) -> Bytes {
    const PAGE_HEADER: usize = 28;
    let mut pages = pages(&fixture("audio/discrete.opus"));
    pages[0][PAGE_HEADER + at] = byte;
    mend_checksum(&mut pages[0]);
    pages.concat().into()
}

#[test]
fn an_opus_channel_may_be_silent_or_repeat_another() {
    let whole = samples("audio/discrete.opus");
    let with_first = |first: fn(&[f32]) -> f32| -> Vec<f32> {
        whole.chunks(4).flat_map(|frame| [first(frame), frame[1], frame[2], frame[3]]).collect()
    };
    assert_eq!(*decode(with_opus_head(21, 255)).unwrap().samples_f32(), with_first(|_| 0.0));
    assert_eq!(*decode(with_opus_head(21, 2)).unwrap().samples_f32(), with_first(|it| it[2]));
}

#[test]
fn free_format_mp3_equals_lame() {
    let sound = decode_both_ways(fixture("audio/free.mp3"));
    assert_eq!((sound.sample_rate(), sound.frames()), (44_100, 12_000));
    assert_close(&sound.samples_f32(), &samples("audio/free.mp3.flac"), ROUNDING);
}

#[test]
fn gsm_equals_libgsm() {
    let sound = decode_both_ways(fixture("audio/gsm.wav"));
    assert_eq!(sound, decode(fixture("audio/gsm.wav.flac")).unwrap());
}

#[test]
fn adpcm_equals_sox() {
    for name in ["ima-adpcm-1", "ima-adpcm-2", "ms-adpcm-1", "ms-adpcm-2"] {
        let sound = decode_both_ways(fixture(&format!("audio/{name}.wav")));
        assert_eq!((sound.format(), sound.frames()), (SampleFormat::I16, 4_000), "{name}");
        // Decoders round each step in one of two ways, and the error adds up within a block.
        assert_close(&sound.samples_f32(), &samples(&format!("audio/{name}.wav.flac")), 0.005);
    }
}

/// A plain WAV file of [`SAMPLES`], changed by `edit`. Its data chunk starts at byte 36.
fn edited_wav(edit: impl FnOnce(&mut Vec<u8>)) -> Bytes {
    let mut file = wav16(8_000, 2, &SAMPLES).to_vec();
    edit(&mut file);
    file.into()
}

fn insert(file: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    file.splice(at..at, bytes.iter().copied());
}

#[test]
fn a_wav_file_may_be_laid_out_in_many_ways() {
    let edits: [fn(&mut Vec<u8>); 8] = [
        |file| {
            file[16] = 20;
            insert(file, 36, &[0; 4]);
        },
        |file| {
            file[16] = 14;
            file.drain(34..36);
        },
        |file| insert(file, 36, b"note\x03\0\0\0abc\0"),
        |file| insert(file, 36, b"note\x03\0\0\0abc"),
        |file| insert(file, 36, b"LIST\x08\0\0\0INFO\xFF\xFF\xFF\xFF"),
        |file| file[12..].rotate_left(24),
        |file| file.extend(b"LIST\xFF\0\0\0cut"),
        |file| insert(file, 0, b"ID3\x04\0\0\0\0\0\x03bad"),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let sound = decode_both_ways(edited_wav(edit));
        assert_eq!((&*sound.samples_i16(), sound.warnings()), (&SAMPLES[..], &[][..]), "{index}");
    }
}

#[test]
fn a_wav_header_that_is_wrong_is_mended_with_a_warning() {
    let with_length =
        |length: u32| edited_wav(|file| file[40..44].copy_from_slice(&words(&[length])));
    for (file, warning) in [
        (with_length(0), "states no length"),
        (with_length(0x7FFF_F000), "states no length"),
        (with_length(u32::MAX), "states no length"),
        (with_length(52), "gives its data 52 bytes, and not 8"),
        (edited_wav(|file| file[32] = 0), "gives a frame 0 bytes"),
        (
            edited_wav(|file| {
                file[40] += 1;
                file.push(9);
            }),
            "last 1 bytes",
        ),
    ] {
        let sound = decode_both_ways(file);
        assert_eq!(*sound.samples_i16(), SAMPLES, "{warning}");
        assert!(sound.warnings()[0].contains(warning), "{:?}", sound.warnings());
    }
}

#[test]
fn rifx_rf64_and_mp3_in_wav_are_read() {
    let big_endian = edited_wav(|file| {
        file[3] = b'X';
        [4, 16, 24, 28, 40].into_iter().for_each(|at| file[at..at + 4].reverse());
        [20, 22, 32, 34, 44, 46, 48, 50].into_iter().for_each(|at| file.swap(at, at + 1));
    });
    let long = edited_wav(|file| {
        file[..4].copy_from_slice(b"RF64");
        file[40..44].fill(0xFF);
        insert(file, 12, &[b"ds64", &*words(&[28, 0, 0, 8, 0, 2, 0, 0])].concat());
        file.extend(b"JUNK\0\0\0\0");
    });
    for file in [big_endian, long] {
        assert_eq!(*decode_both_ways(file).samples_i16(), SAMPLES);
    }
    let wrapped = decode_both_ways(wav(0x55, 22_050, 2, 0, &fixture("no-xing.mp3")));
    assert_eq!(*wrapped.samples_f32(), samples("no-xing.mp3"));
}

#[test]
fn tags_around_any_format_are_passed_over() {
    let ape = [b"key\0", &b"APETAGEX"[..], &words(&[2_000, 36, 1, 0, 0, 0])].concat();
    let id3v1 = [&b"TAG"[..], &[0xFF; 125]].concat();
    for name in ["sweep.flac", "sweep.ogg", "sweep.mp3"] {
        let file = [&b"ID3\x09\0\0\0\0\0\x02??\0\0"[..], &fixture(name), &ape, &id3v1].concat();
        assert_eq!(decode(file.into()).unwrap(), decode(fixture(name)).unwrap(), "{name}");
    }
}

#[test]
fn joined_files_play_one_after_the_other() {
    let once = samples("audio/uncoupled.ogg");
    let chained = decode_both_ways(fixture("audio/uncoupled.ogg").repeat(2));
    assert_close(&chained.samples_f32(), &once.repeat(2), 0.0);

    let joined = decode_both_ways(fixture("sweep.mp3").repeat(2));
    assert_close(&joined.samples_f32()[..60_000], &samples("sweep.mp3"), 0.0);
    assert!((60_000..63_000).contains(&joined.frames()), "{joined:?}");
    assert!(joined.warnings()[0].contains("gives the audio 30000 frames"));
}

#[test]
fn a_flac_file_whose_start_was_trimmed_is_whole() {
    let (sound, whole) = (decode_both_ways(fixture("audio/trimmed.flac")), samples("sweep.flac"));
    assert!(sound.frames() > 4_000 && whole.ends_with(&sound.samples_f32()));
    assert!(sound.warnings()[0].contains("gives the audio 30000 frames"));
}

#[test]
fn a_damaged_mp3_frame_becomes_silence_of_its_length() {
    let mut file = fixture("no-xing.mp3").to_vec();
    // The first frame's side information then claims more values than a frame has.
    file[5..21].fill(0xFF);
    let (sound, whole) = (decode(file.into()).unwrap(), samples("no-xing.mp3"));
    assert_eq!(sound.warnings(), ["silence stands in for damaged MP3 frames: 1"]);
    assert_close(&sound.samples_f32()[20_000..], &whole[20_000..], 0.0);
}

/// The pages of an Ogg file whose packets never hold the word `OggS`.
fn pages(file: &[u8]) -> Vec<Vec<u8>> {
    let mut starts: Vec<_> =
        (0..file.len()).filter(|&at| file[at..].starts_with(b"OggS")).collect();
    starts.push(file.len());
    starts.windows(2).map(|pair| file[pair[0]..pair[1]].to_vec()).collect()
}

fn mend_checksum(page: &mut [u8]) {
    page[22..26].fill(0);
    let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04C1_1DB7 } else { 0 };
    let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
    page[22..26].copy_from_slice(&sum.to_le_bytes());
}

fn edited_ogg(edit: impl FnOnce(&mut Vec<Vec<u8>>)) -> Bytes {
    let mut pages = pages(&fixture("sweep.ogg"));
    edit(&mut pages);
    pages.iter_mut().for_each(|page| mend_checksum(page));
    pages.concat().into()
}

#[test]
fn an_ogg_file_needs_no_end_mark_if_its_last_packet_is_trimmed() {
    let sound = decode_both_ways(edited_ogg(|pages| pages.last_mut().unwrap()[5] &= !4));
    assert_eq!(*sound.samples_f32(), samples("sweep.ogg"));
    assert_eq!(sound.warnings(), ["the last Ogg page is not marked as the last"]);
}

#[test]
fn what_is_lost_or_unclear_is_refused_by_name() {
    use ErrorKind::{Invalid, Limit, Unsupported};
    let mut flipped = fixture("sweep.ogg").to_vec();
    *flipped.last_mut().unwrap() ^= 1;
    let vast_codebook = edited_ogg(|pages| {
        let book = pages[1].windows(3).position(|sync| sync == b"BCV").unwrap();
        pages[1][book + 3..book + 8].fill(0xFF);
    });
    let mixed = [fixture("audio/uncoupled.ogg"), fixture("audio/quad.ogg")].concat();
    let mut padded = wav(1, 8_000, 1, 24, &[0; 12]).to_vec();
    padded[32] = 4;
    for (file, kind, text) in [
        (wav16(8_000, 2, &SAMPLES).slice(..48), Invalid, "cut off: it holds 4 of its 8 bytes"),
        (edited_ogg(|pages| drop(pages.pop())), Invalid, "cut off"),
        (edited_ogg(|pages| drop(pages.remove(1))), Invalid, "a page is missing"),
        (flipped.into(), Invalid, "fails its checksum"),
        (vast_codebook, Limit, "limit of 8388608 values"),
        (mixed.into(), Unsupported, "in 2 channels to 44100 Hz in 4"),
        (pages(&fixture("audio/music.opus"))[..3].concat().into(), Invalid, "cut off"),
        (with_opus_head(18, 3), Unsupported, "mapping family 3"),
        (with_opus_head(21, 4), Invalid, "a stream that it does not have"),
        (with_opus_head(19, 5), Invalid, "the Opus stream is damaged"),
        (fixture("audio/free.mp3").slice(..4000), Invalid, "cut off"),
        (wav(0x31, 8_000, 2, 0, &[0; 65]), Invalid, "GSM has one channel"),
        (Bytes::from_static(b"\0\0\0\x18ftypM4A "), Unsupported, "AAC"),
        (padded.into(), Unsupported, "24-bit samples in 4 bytes"),
    ] {
        assert_fails(decode(file), kind, text);
    }
}

#[test]
fn damage_behind_a_right_checksum_never_panics() {
    for name in ["uncoupled.ogg", "speech.opus", "surround.opus"] {
        assert_survives_damage(&fixture(&format!("audio/{name}")), 60, |damaged| {
            let mut pages = pages(&damaged);
            pages.iter_mut().filter(|page| page.len() > 26).for_each(|page| mend_checksum(page));
            decode(pages.concat().into())
        });
    }
    assert_survives_damage(&fixture("audio/gsm.wav"), 60, decode);
    assert_survives_damage(&fixture("audio/free.mp3"), 60, decode);
    assert_survives_damage(&fixture("audio/ms-adpcm-2.wav"), 100, decode);
}

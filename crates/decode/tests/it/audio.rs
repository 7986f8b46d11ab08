use std::f64::consts::TAU;
use std::time::Duration;

use lysa_decode::audio::{Music, MusicStream, SampleFormat, Sound, SoundOptions, StreamOptions};
use lysa_decode::{Bytes, ErrorKind, Result};

use crate::support::*;

const SWEEPS: [&str; 3] = ["sweep.flac", "sweep.ogg", "sweep.mp3"];

/// What `make.py` gave the encoders.
fn sweep() -> Vec<i16> {
    let frame = |frame| {
        let time = f64::from(frame) / 22_050.0;
        [
            16_000.0 * (TAU * (200.0 + 150.0 * time) * time).sin(),
            8_000.0 * (TAU * 441.0 * time).sin(),
        ]
    };
    (0..30_000).flat_map(frame).map(|sample| sample.round() as i16).collect()
}

pub fn wav(tag: u32, rate: u32, channels: u32, bits: u32, data: &[u8]) -> Bytes {
    let (length, frame) = (data.len() as u32, channels * bits / 8);
    let format = words(&[16, tag | channels << 16, rate, rate * frame, frame | bits << 16]);
    [b"RIFF", &*words(&[36 + length]), b"WAVEfmt ", &format, b"data", &words(&[length]), data]
        .concat()
        .into()
}

pub fn wav16(rate: u32, channels: u32, samples: &[i16]) -> Bytes {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    wav(1, rate, channels, 16, &data)
}

pub fn decode(file: Bytes) -> Result<Sound> {
    Sound::decode(file, &SoundOptions::default())
}

pub fn stream(file: Bytes, options: StreamOptions) -> MusicStream {
    Music::decode(file).unwrap().stream(&options).unwrap()
}

/// Reads up to `count` samples in pieces that match no packet or frame size.
pub fn play(stream: &mut MusicStream, count: usize) -> Vec<f32> {
    let mut samples = vec![0.0; count];
    let length = samples.chunks_mut(777).map(|piece| stream.read(piece).unwrap()).sum();
    samples.truncate(length);
    samples
}

#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let wrong = found.iter().zip(expected).position(|(a, b)| (a - b).abs() > tolerance);
    assert_eq!(wrong.map(|at| (at, found[at], expected[at])), None);
}

#[test]
fn wav_samples_come_out_exactly() {
    let all: Vec<i16> = (i16::MIN..=i16::MAX).collect();
    let sound = decode(wav16(32_768, 2, &all)).unwrap();
    assert_eq!((sound.format(), sound.channels(), sound.frames()), (SampleFormat::I16, 2, 32_768));
    assert_eq!(sound.duration(), Duration::from_secs(1));
    assert_eq!(sound.samples_i16(), all);

    let bytes = decode(wav(1, 8_000, 1, 8, &[0, 128, 255, 129])).unwrap();
    assert_eq!(*bytes.samples_i16(), [-32_768, 0, 32_512, 256]);
    let deep = decode(wav(1, 8_000, 1, 24, &[1, 0, 0x40, 0xFF, 0xFF, 0xFF])).unwrap();
    assert_eq!(*deep.samples_f32(), [0.5 + 1.0 / 8_388_608.0, -1.0 / 8_388_608.0]);
    assert_eq!(*deep.samples_i16(), [16_384, -1]);
    let floats = decode(wav(3, 8_000, 1, 32, &words(&[0.3f32, 1.5].map(f32::to_bits)))).unwrap();
    assert_eq!((&*floats.samples_f32(), floats.samples_i16()[1]), (&[0.3, 1.5][..], i16::MAX));
}

#[test]
fn a_wrong_riff_length_is_ignored() {
    let mut file = wav16(8_000, 1, &[1, 2, 3]).to_vec();
    file[4] = 36;
    assert_eq!(*decode(file.into()).unwrap().samples_i16(), [1, 2, 3]);
}

#[test]
fn flac_is_exact_and_lossy_codecs_are_aligned() {
    let source = decode(wav16(22_050, 2, &sweep())).unwrap();
    assert_eq!(decode(fixture("sweep.flac")).unwrap(), source);
    for name in ["sweep.ogg", "sweep.mp3"] {
        let sound = decode(fixture(name)).unwrap();
        assert_eq!((sound.frames(), sound.format()), (30_000, SampleFormat::F32), "{name}");
        // A shift of one frame would make an error of up to 0.08.
        assert_close(
            &sound.samples_f32()[2_000..58_000],
            &source.samples_f32()[2_000..58_000],
            0.03,
        );
    }
}

#[test]
fn an_mp3_that_states_no_length_is_read_to_its_end() {
    let frames = decode(fixture("no-xing.mp3")).unwrap().frames();
    assert_eq!(frames, 55 * 576);
    assert_eq!(Music::new(fixture("no-xing.mp3")).info().unwrap().frames, frames as u64);
}

#[test]
fn resamples_to_an_exact_length_with_no_delay() {
    let tone = |rate: u32, frames: u32| -> Vec<f32> {
        let sample =
            |frame| (TAU * 1_000.0 * f64::from(frame) / f64::from(rate)).sin() as f32 * 0.5;
        (0..frames).map(sample).collect()
    };
    for (from, to) in [(44_100, 48_000), (48_000, 44_100), (22_050, 48_000), (48_000, 8_000)] {
        let samples: Vec<u32> = tone(from, from / 10).into_iter().map(f32::to_bits).collect();
        let file = wav(3, from, 1, 32, &words(&samples));
        let sound = Sound::decode(file, &SoundOptions::default().sample_rate(to)).unwrap();
        assert_eq!((sound.sample_rate(), sound.frames()), (to, to as usize / 10));
        let middle = 200..sound.frames() - 200;
        assert_close(&sound.samples_f32()[middle.clone()], &tone(to, to / 10)[middle], 1e-3);
    }
    let options = SoundOptions::default().sample_rate(16_000);
    assert_eq!(Sound::decode(wav16(8_000, 1, &[]), &options).unwrap().frames(), 0);
    assert_eq!(Sound::decode(wav16(8_000, 1, &[9]), &options).unwrap().frames(), 2);
}

#[test]
fn mixes_channels() {
    let mix = |frame: &[i16], channels| {
        let options = SoundOptions::default().channels(channels);
        let sound = Sound::decode(wav16(8_000, frame.len() as u32, frame), &options).unwrap();
        sound.samples_i16().into_owned()
    };
    assert_eq!(mix(&[100], 2), [100, 100]);
    assert_eq!(mix(&[100, 300], 1), [200]);
    assert_eq!(mix(&[100, 300], 6), [100, 300, 0, 0, 0, 0]);
    assert_eq!(mix(&[0, 0, 10_000, 30_000, 10_000, 0], 2), [5_857, 2_928]);
}

#[test]
fn a_stream_gives_what_a_sound_holds() {
    for name in SWEEPS {
        let options = SoundOptions::default().sample_rate(16_000).channels(1);
        let sound = Sound::decode(fixture(name), &options.format(SampleFormat::F32)).unwrap();
        let options = StreamOptions::default().sample_rate(16_000).channels(1);
        assert_eq!(
            play(&mut stream(fixture(name), options), 99_000),
            *sound.samples_f32(),
            "{name}"
        );
    }
}

#[test]
fn loops_without_a_gap() {
    for (name, repeated) in SWEEPS.into_iter().zip([0..30_000, 20_000..27_000, 0..30_000]) {
        let info = Music::new(fixture(name)).info().unwrap();
        assert_eq!((info.frames, &info.loop_frames), (30_000, &repeated), "{name}");
        let whole = decode(fixture(name)).unwrap().samples_f32().into_owned();
        let (start, end) = (repeated.start as usize * 2, repeated.end as usize * 2);
        let expected = [&whole[..end], &whole[start..end], &whole[start..start + 100]].concat();

        let mut music = stream(fixture(name), StreamOptions::default().looping(true));
        assert_close(&play(&mut music, expected.len()), &expected, 0.0);
        music.set_looping(false);
        assert_close(&play(&mut music, 99_000), &whole[start + 100..], 0.0);
    }
}

#[test]
fn looping_an_empty_track_ends() {
    let mut music = stream(wav16(8_000, 1, &[]), StreamOptions::default().looping(true));
    assert!(play(&mut music, 10).is_empty());
}

#[test]
fn seeks_to_the_exact_frame() {
    for file in SWEEPS.map(fixture).into_iter().chain([wav16(22_050, 2, &sweep())]) {
        let whole = decode(file.clone()).unwrap().samples_f32().into_owned();
        let mut music = stream(file, StreamOptions::default());
        for milliseconds in [1_200, 20, 1_000] {
            music.seek(Duration::from_millis(milliseconds)).unwrap();
            assert_fails(music.seek(Duration::from_secs(9)), ErrorKind::Options, "past the end");
            let start = milliseconds as usize * 22_050 / 1_000 * 2;
            assert_close(&play(&mut music, 3_000), &whole[start..][..3_000], 1e-6);
        }
    }
}

#[test]
fn names_what_is_wrong() {
    assert_fails(decode(png(9, 9, |_, _| [7; 4])), ErrorKind::Invalid, "not a WAV, Ogg Vorbis");
    assert_fails(decode(wav16(1_000_003, 1, &[0])), ErrorKind::Limit, "1000003 Hz");
    let crowd = decode(wav16(8_000, 33, &[0; 33]));
    assert_fails(crowd, ErrorKind::Limit, "33 channels are outside the limit of 1 to 32");
    let silent = SoundOptions::default().channels(0);
    assert_fails(Sound::decode(wav16(8_000, 1, &[0]), &silent), ErrorKind::Options, "0 channels");
    assert_fails(Sound::new(8_000, 2, SampleFormat::I16, vec![0; 6]), ErrorKind::Invalid, "whole");
}

#[test]
fn withstands_bad_input() {
    let short = wav16(8_000, 2, &sweep()[..60]);
    assert_cuts_fail(&short, 1, decode);
    assert_survives_damage(&short, 300, decode);
    assert_any_alignment(&short, decode);
    for file in SWEEPS.map(fixture) {
        assert_cuts_fail(&file, file.len() / 4, decode);
        assert_cuts_fail(&file, file.len() / 20, |file| Music::new(file).info());
        assert_survives_damage(&file, 20, Music::decode);
    }
}

//! Audio files, as a sound and as looping, resampled music.

#![no_main]

use std::time::Duration;

use lysa_decode::audio::{Music, Sound, SoundOptions, StreamOptions};
use lysa_fuzz::{bytes, ok};

lysa_fuzz::target!(|data: &[u8]| {
    ok(Sound::decode(bytes(data), &SoundOptions::default().channels(2)));
    let Some(music) = ok(Music::decode(bytes(data))) else { return };
    let options = StreamOptions::default().looping(true).sample_rate(8_000);
    let Some(mut stream) = ok(music.stream(&options)) else { return };
    ok(stream.seek(Duration::from_millis(100)));
    ok(stream.read(&mut [0.0; 4096]));
});

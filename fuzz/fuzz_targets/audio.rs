//! Audio files, as a sound and as looping music.

#![no_main]

use std::time::Duration;

use lysa_decode::audio::{Music, Sound, SoundOptions, StreamOptions};
use lysa_fuzz::{bytes, ok};

lysa_fuzz::target!(|data: &[u8]| {
    ok(Sound::decode(bytes(data), &SoundOptions::default().channels(2)));
    let Some(music) = ok(Music::decode(bytes(data))) else { return };
    let Some(mut stream) = ok(music.stream(&StreamOptions::default().looping(true))) else {
        return;
    };
    ok(stream.seek(Duration::from_millis(100)));
    ok(stream.read(&mut [0.0; 4096]));
});

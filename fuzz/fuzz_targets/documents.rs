//! Emitters, scenes and prefabs, telling JSON files apart, and the links of an FBX.

#![no_main]

use lysa_decode::emitter::Emitter;
use lysa_decode::links;
use lysa_decode::scene::{Prefab, Scene};
use lysa_fuzz::{bytes, linked_files, ok};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    ok(Emitter::load(&linked_files("main.json", data), "main.json", &Default::default()));
    ok(Scene::decode(data));
    ok(Prefab::decode(data, &Default::default()));
    ok(links::scan("main.json", &bytes(data)));
    ok(links::scan("main.fbx", &bytes(data)));
});

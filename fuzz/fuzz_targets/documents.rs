//! Emitters, scenes and prefabs, and telling JSON files apart.

#![no_main]

use lysa_decode::emitter::Emitter;
use lysa_decode::links;
use lysa_decode::scene::{Prefab, PrefabLibrary, Registry, Scene};
use lysa_fuzz::{bytes, linked_files, ok};

lysa_fuzz::target!(|data: &[u8]| {
    let vfs = linked_files("main.json", data);
    ok(Emitter::load(&vfs, "main.json", &Default::default()));
    let registry = Registry::from_iter(["Health", "Position"]);
    let mut library = PrefabLibrary::default();
    if let Some(prefab) = ok(Prefab::load(&vfs, "side.json", &registry)) {
        library.insert("goblin", prefab);
    }
    if let Some(scene) = ok(Scene::load(&vfs, "main.json")) {
        ok(scene.instantiate(&registry, &library));
    }
    ok(links::scan("main.json", &bytes(data)));
});

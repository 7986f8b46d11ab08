use std::fs;

use base64::Engine;
use lysa_gltf_import::{Blob, DiskFiles, Error, LinkKind, Options, Scene, import, links};
use lysa_gltf_test_kit::{Gltf, QUAD, assert_refused, json};
use tempfile::TempDir;

use crate::read_bytes;

/// A folder that has `files`, each holding its own name, and `art/model.glb`.
fn folder(gltf: &Gltf, files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in files.iter().chain(&["art/model.glb"]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    fs::write(folder.path().join("art/model.glb"), gltf.glb()).unwrap();
    folder
}

fn read_from(folder: &TempDir, root: &str) -> Result<Scene, Error> {
    let model = folder.path().join("art/model.glb");
    let files = DiskFiles::beside(&model)?.with_root(folder.path().join(root))?;
    import(Blob::open(&model)?, |path| files.open(path), &Options::default())
}

fn textured(uri: &str) -> Gltf {
    Gltf::quad()
        .material(json!({ "name": "Bark", "normalTexture": { "index": 0 } }))
        .set("textures.0.source", 0)
        .set("images.0.uri", uri)
}

#[test]
fn uris_find_their_files_however_they_are_spelled() {
    let cases = [
        ("a%20b.png", "art/a b.png"),
        ("a b #1 100%.png", "art/a b #1 100%.png"),
        ("a%20b.png", "art/a%20b.png"),
        ("caf%C3%A9+.PNG", "art/café+.PNG"),
        ("café.png", "art/cafe\u{301}.png"),
        (".\\maps\\a.png", "art/maps/a.png"),
        ("maps/../a.png", "art/a.png"),
        #[cfg(unix)]
        ("c:d.png", "art/c:d.png"),
    ];
    for (uri, file) in cases {
        let folder = folder(&textured(uri), &[file]);
        assert_eq!(read_from(&folder, "art").unwrap().images[0].data.read().unwrap(), file);
    }
}

#[test]
fn missing_files_are_listed_together_with_their_materials() {
    let gltf = textured("Gone.png")
        .set("materials.0.emissiveTexture.index", 1)
        .set("textures.1.source", 1)
        .set("images.1.uri", "pointer.png")
        .set("images.2.uri", "unused.png")
        .set("buffers.0.uri", "gone.bin");
    let folder = folder(&gltf, &[]);
    fs::write(folder.path().join("art/pointer.png"), "version https://git-lfs.github.com").unwrap();
    let parts = [
        "3 side files",
        "buffers[0].uri: \"gone.bin\": no such file",
        "images[0].uri: \"Gone.png\" (material Bark): no such file",
        "images[1].uri: \"pointer.png\" (material Bark): it is a Git LFS pointer",
    ];
    assert_refused(read_from(&folder, "art"), &parts);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_in_another_letter_case_is_suggested() {
    let folder = folder(&textured("maps/écorce.png"), &["art/Maps/Écorce.PNG"]);
    assert_refused(read_from(&folder, "art"), &["did you mean \"Maps/Écorce.PNG\""]);
}

#[test]
fn a_namesake_beside_the_model_is_suggested_for_a_path_of_another_machine() {
    let folder = folder(&textured(r"C:\Users\art\bark.png"), &["art/bark.png"]);
    assert_refused(read_from(&folder, "art"), &["did you mean \"bark.png\"", "beside the model"]);
}

#[test]
fn files_outside_the_folder_need_a_root() {
    let folder = folder(&Gltf::empty(), &["shared.png"]);
    let outside = folder.path().join("shared.png");
    let mut uris = vec!["../shared.png".to_owned(), outside.display().to_string()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path().join("art/link.png")).unwrap();
        uris.extend(["link.png".to_owned(), format!("file://{}", outside.display())]);
    }
    for uri in uris {
        fs::write(folder.path().join("art/model.glb"), textured(&uri).glb()).unwrap();
        assert_refused(read_from(&folder, "art"), &[".png", "outside", "--root"]);
        assert_eq!(read_from(&folder, ".").unwrap().images[0].data.read().unwrap(), "shared.png");
    }
}

#[test]
fn an_image_is_read_when_asked_for_and_not_if_it_has_changed() {
    let folder = folder(&textured("a.png"), &["art/a.png"]);
    let scene = read_from(&folder, "art").unwrap();
    fs::write(folder.path().join("art/a.png"), "something longer").unwrap();
    assert_refused(scene.images[0].data.read(), &["changed"]);
}

#[test]
fn text_and_data_uris_are_taken_as_tools_write_them() {
    let payload = base64::engine::general_purpose::STANDARD.encode(Gltf::quad().bin);
    let embedded = |header: &str| {
        let gltf = Gltf::quad().set("buffers.0.uri", format!("{header};base64,{payload}"));
        format!("{:#}", gltf.json)
    };
    let text = embedded("data:application/gltf-buffer");
    let files = [
        text.clone().into_bytes(),
        embedded("DATA:").into_bytes(),
        format!("\u{feff}{}\0\0", text.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for file in files {
        assert_eq!(read_bytes(file).unwrap().meshes[0].primitives[0].positions, QUAD);
    }
}

#[test]
fn a_glb_may_have_unknown_chunks_and_trailing_bytes() {
    let mut glb = Gltf::quad().glb();
    glb.extend(b"\x04\0\0\0ACMEdata");
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    glb.extend(b"trailing");
    assert_eq!(read_bytes(glb).unwrap().meshes[0].primitives[0].positions, QUAD);
}

#[test]
fn links_are_listed_without_opening_anything() {
    let fallback = json!({ "uri": "f.bin", "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    let gltf = textured("..\\a%20b.png").set("buffers.1", fallback).set("images.1.uri", "data:,");
    let found = links(gltf.glb()).unwrap();
    let found: Vec<_> =
        found.iter().map(|link| (&*link.json_path, &*link.path, link.kind)).collect();
    let expected = [
        ("buffers[1].uri", "f.bin", LinkKind::FallbackBuffer),
        ("images[0].uri", "../a b.png", LinkKind::Image),
    ];
    assert_eq!(found, expected);
    let needed = lysa_gltf_import::needed_links(gltf.glb(), &Default::default()).unwrap();
    assert_eq!(Vec::from_iter(needed), ["images[0].uri"]);
}

//! A small game with every kind of link.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lysa_cook::{Check, Cook, Fault, Output, Report};
use lysa_vfs::DirSource;
use tempfile::TempDir;

pub const MANIFEST: &str = "asset-packs.json";
pub const SHIP: &str = "models/ship.gltf";

const TEXTS: [(&str, &str); 11] = [
    (
        MANIFEST,
        r#"{"version": 1, "boot": ["ui/hud.*", "fonts/**", "shared/**"], "packs": {
            "forest": ["forest/**"], "audio": ["audio/**"], "world_3d": ["models/**", "*.asset/**"]}}"#,
    ),
    ("ui/hud.json", r#"{"frames": {}, "meta": {"image": "hud.png"}}"#),
    (
        "fonts/score.v2.json",
        r#"{"atlas": {"type": "msdf", "distanceRange": 2, "size": 8, "width": 8, "height": 8,
            "yOrigin": "bottom"}, "metrics": {"emSize": 1, "lineHeight": 1, "ascender": 1,
            "descender": 0, "underlineY": 0, "underlineThickness": 0}, "glyphs": []}"#,
    ),
    ("bat/bat.atlas", "bat.png\nsize: 8,8\nwing\nbounds: 0,0,4,4\n"),
    (
        "forest/glade.tmj",
        r#"{"type": "map", "tilesets": [{"firstgid": 1, "source": "..\/shared\/ground.tsj"}],
            "properties": [{"name": "music", "type": "file", "value": "../audio/theme.ogg"}],
            "layers": [{"type": "objectgroup", "objects": [{"template": "chest.tj"}]}]}"#,
    ),
    (
        "forest/chest.tj",
        r#"{"type": "template", "object": {"gid": 1}, "tileset": {"firstgid": 1, "source": "items.tsj"}}"#,
    ),
    ("forest/items.tsj", r#"{"type": "tileset", "tiles": [{"id": 0, "image": "clé.png"}]}"#),
    ("shared/ground.tsj", r#"{"type": "tileset", "image": "ground.png"}"#),
    ("audio/theme.ogg", "la la la"),
    ("crate.asset/object.asset", "<object><mesh_name>crate.gltf</mesh_name></object>"),
    ("crate.asset/crate.gltf", r#"{"asset": {"version": "2.0"}}"#),
];

const PICTURES: [&str; 7] = [
    "ui/hud.png",
    "fonts/score.v2.png",
    "bat/bat.png",
    "forest/clé.png",
    "shared/ground.png",
    "models/hull paint.png",
    "models/bumps.png",
];

const TRIANGLE: [f32; 15] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 1.];

pub const MODEL: &str = r#"{"asset": {"version": "2.0"},
    "nodes": [{"name": "Hull", "mesh": 0, "translation": [0, 0, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}],
    "textures": [{"source": 0}, {"source": 1}],
    "images": [{"name": "paint", "uri": "hull%20paint.png"}, {"name": "bumps", "uri": "bumps.png"}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC2", "count": 3}],
    "bufferViews": [{"buffer": 0, "byteLength": 60}],
    "buffers": [{"uri": "ship.bin", "byteLength": 60}]}"#;

/// The sources are in `assets` of a folder that goes when this is dropped.
pub struct Game(TempDir);

impl Game {
    pub fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        TEXTS.iter().for_each(|(path, text)| game.write(path, text));
        (0..).zip(PICTURES).for_each(|(seed, path)| game.paint(path, seed));
        game.write(SHIP, MODEL);
        game.write("models/ship.bin", TRIANGLE.map(f32::to_le_bytes).concat());
        game
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn asset(&self, path: &str) -> PathBuf {
        self.path("assets").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.asset(path).parent().unwrap()).unwrap();
        fs::write(self.asset(path), content).unwrap();
    }

    /// Writes a PNG, which is the noisier the larger `seed` is.
    pub fn paint(&self, path: &str, seed: u32) {
        self.paint_square(path, seed, 32);
    }

    /// Writes one that is too large to escape block compression.
    pub fn paint_large(&self, path: &str, seed: u32) {
        self.paint_square(path, seed, 160);
    }

    pub fn paint_square(&self, path: &str, seed: u32, side: u32) {
        let shade = |x: u32, y: u32, step: u32| (x * x * step + y * y * y * seed * seed) as u8;
        let pixel =
            |at: u32| [shade(at % side, at / side, seed), shade(at / side, at % side, seed), 200];
        let pixels: Vec<u8> = (0..side * side).flat_map(pixel).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        self.write(path, file);
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.asset(path)).unwrap();
        assert!(text.contains(from), "{path} lacks {from}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.asset(path)).unwrap();
    }

    pub fn settings(&self, members: &str) {
        self.write("asset-cook.json", format!(r#"{{"version": 1, {members}}}"#));
    }

    pub fn faults(&self, lazy: bool) -> Vec<Fault> {
        Check::new(self.asset("")).lazy(lazy).run().unwrap().faults
    }

    /// Into `out`, with a cache in `cache`.
    pub fn cook(&self, output: Output) -> Cook {
        Cook::new(self.asset(""), self.path("out")).output(output).cache(self.path("cache"))
    }

    pub fn output(&self) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path("out"))
    }
}

pub fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = DirSource::new(folder).unwrap().scan().unwrap().files.into_iter();
    files.map(|path| (path.to_string(), fs::read(path.to_disk_path(folder)).unwrap())).collect()
}

pub fn shipped(report: &Report, folder: &str) -> Vec<String> {
    report.files.iter().filter_map(|file| Some(file.path.strip_prefix(folder)?.into())).collect()
}

#[track_caller]
pub fn assert_says(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

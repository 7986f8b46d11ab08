use std::time::Duration;

use lysa_decode::atlas::{Atlas, Sprite};
use lysa_decode::texture::TextureOptions;
use lysa_decode::{Bytes, ErrorKind, Rect, Result, Vfs};
use serde_json::{Value, json};

use crate::support::*;

/// Each pixel holds its own coordinates.
pub fn page() -> Bytes {
    png(8, 4, |x, y| [x as u8, y as u8, 0, 255])
}

fn plain() -> Value {
    json!({"frame": {"x": 0, "y": 0, "w": 2, "h": 2}})
}

/// 3x2 pixels at (1, 2) of a 6x5 sprite, stored as 2x3 at (4, 1).
fn turned() -> Value {
    json!({
        "frame": {"x": 4, "y": 1, "w": 3, "h": 2}, "rotated": true, "trimmed": true,
        "spriteSourceSize": {"x": 1, "y": 2, "w": 3, "h": 2}, "sourceSize": {"w": 6, "h": 5},
        "pivot": {"x": 0.5, "y": 1}
    })
}

fn named(name: &str, mut frame: Value) -> Value {
    frame["filename"] = name.into();
    frame
}

fn game() -> Vfs {
    let meta = json!({"image": "../art/page.png", "size": {"w": 8, "h": 4}, "scale": "0.5"});
    let list = json!([named("coin.png", plain()), named("sword.png", turned())]);
    files([
        ("art/page.png", page()),
        (
            "ui/hash.json",
            json(json!({"frames": {"coin.png": plain(), "sword.png": turned()}, "meta": meta})),
        ),
        ("ui/array.json", json(json!({"frames": list, "meta": meta}))),
        (
            "ui/phaser.json",
            json(json!({"textures": [{"image": "../art/page.png", "scale": 0.5, "frames": list}]})),
        ),
    ])
}

fn load(vfs: &Vfs, name: &str) -> Result<Atlas> {
    Atlas::load(vfs, name, &TextureOptions::default())
}

fn sword(options: TextureOptions) -> Sprite {
    Atlas::load(&game(), "ui/hash.json", &options).unwrap().sprite("sword.png").unwrap()
}

#[test]
fn the_three_layouts_give_one_atlas() {
    let atlas = load(&game(), "ui/hash.json").unwrap();
    assert_eq!(load(&game(), "ui/array.json").unwrap(), atlas);
    assert_eq!(load(&game(), "ui/phaser.json").unwrap(), atlas);
    assert_eq!(
        (atlas.pages()[0].path.as_ref().unwrap().as_str(), atlas.pages()[0].scale),
        ("art/page.png", 0.5)
    );
    let frame = atlas.frame("sword.png").unwrap();
    assert_eq!((frame.rect, frame.trimmed), (Rect::new(4, 1, 2, 3), Rect::new(1, 2, 3, 2)));
    assert_eq!((frame.source_size, frame.pivot), ([6, 5], Some([0.5, 1.0])));
}

#[test]
fn a_rotated_and_trimmed_sprite_reads_upright_even_when_flipped() {
    for flip in [false, true] {
        let sprite = sword(TextureOptions::default().flip_vertically(flip));
        let from = |x, y| sprite.pixel(x, y).map(|pixel| (pixel[0], pixel[1]));
        assert_eq!(
            [from(1, 2), from(3, 2), from(1, 3)],
            [Some((5, 1)), Some((5, 3)), Some((4, 1))]
        );
        assert_eq!([from(0, 2), from(4, 2), from(1, 4)], [None; 3]);
        let v = |v: f32| if flip { 1.0 - v } else { v };
        assert_eq!(sprite.uvs(), [[0.75, v(0.25)], [0.75, v(1.0)], [0.5, v(1.0)], [0.5, v(0.25)]]);
    }
}

fn aseprite_export(tag: Value) -> Result<Atlas> {
    // Sorted by name, these frames would be in another order.
    let frame = |n| {
        format!(r#""s {n}": {{"frame": {{"x": 0, "y": 0, "w": 2.0, "h": 2}}, "duration": {n}0}}"#)
    };
    let slices = json!([{"name": "hit", "keys": [
        {"frame": 1, "bounds": {"x": -1, "y": 0, "w": 2, "h": 1}, "pivot": {"x": 1, "y": 0}}
    ]}]);
    let meta = json!({"image": "s.png", "frameTags": [tag], "slices": slices});
    let text =
        format!(r#"{{"frames": {{{}}}, "meta": {meta}}}"#, [8, 9, 10, 11].map(frame).join(","));
    load(&files([("s.json", text.into()), ("s.png", page())]), "s.json")
}

#[test]
fn tags_count_frames_in_file_order_and_play() {
    let play = |direction: &str, repeat: &str| {
        let tag =
            json!({"name": "run", "from": 1, "to": 3, "direction": direction, "repeat": repeat});
        aseprite_export(tag).unwrap().animation("run").unwrap()
    };
    let order =
        |direction| play(direction, "0").steps().iter().map(|step| step.0).collect::<Vec<_>>();
    assert_eq!([order("forward"), order("reverse")], [[1, 2, 3], [3, 2, 1]]);
    assert_eq!([order("pingpong"), order("pingpong_reverse")], [[1, 2, 3, 2], [3, 2, 1, 2]]);

    let times = [0, 89, 90, 190, 300, 400, 490, 9_000].map(Duration::from_millis);
    assert_eq!(play("pingpong", "0").duration(), Duration::from_millis(400));
    assert_eq!(times.map(|time| play("pingpong", "0").frame_at(time)), [1, 1, 2, 3, 2, 1, 2, 3]);
    assert_eq!(times.map(|time| play("pingpong", "2").frame_at(time)), [1, 1, 2, 3, 2, 1, 1, 1]);
    assert_eq!(times.map(|time| play("forward", "1").frame_at(time)), [1, 1, 2, 3, 3, 3, 3, 3]);
}

#[test]
fn slices_begin_at_their_key() {
    let atlas = aseprite_export(json!({"name": "run", "from": 0, "to": 0})).unwrap();
    let key = atlas.slices()[0].at(3).unwrap();
    assert_eq!((key.bounds, key.pivot), (Rect::new(-1, 0, 2, 1), Some([1, 0])));
    assert_eq!(atlas.slices()[0].at(0), None);
}

#[test]
fn related_packs_become_pages_despite_a_cycle() {
    let pack = |sprite: &str, other: &str| {
        json(
            json!({"frames": {sprite: plain()}, "meta": {"image": "p.png", "related_multi_packs": [other]}}),
        )
    };
    let vfs = files([
        ("0.json", pack("a", "1.json")),
        ("1.json", pack("b", "0.json")),
        ("p.png", page()),
    ]);
    let atlas = load(&vfs, "0.json").unwrap();
    assert!(std::sync::Arc::ptr_eq(&atlas.pages()[0].texture, &atlas.pages()[1].texture));
    assert_eq!(
        atlas.frames().iter().map(|f| (&*f.name, f.page)).collect::<Vec<_>>(),
        [("a", 0), ("b", 1)]
    );
}

#[test]
fn names_what_is_wrong() {
    use ErrorKind::{Invalid, NotFound};
    for (from, to, kind, text) in [
        (
            "\"x\": 4",
            "\"x\": 7",
            Invalid,
            "ui/hash.json, layer \"edit\", at frames[1]: \"sword.png\"",
        ),
        ("\"x\": 4", "\"x\": 4.5", Invalid, "at frames.sword.png.frame.x: 4.5 is not"),
        ("\"w\": 8", "\"w\": 16", Invalid, "is for 16x4 pixels, but art/page.png has 8x4"),
        ("page.png", "Page.png", NotFound, "did you mean art/page.png?"),
        ("page.png", "gone.png", NotFound, "(needed by ui/hash.json)"),
        ("../art/", "C:/art/", Invalid, "at meta.image: \"C:/art/page.png\" cannot be followed"),
    ] {
        assert_fails(load(&edited(&game(), "ui/hash.json", from, to), "ui/hash.json"), kind, text);
    }
    assert_fails(
        aseprite_export(json!({"name": "run", "from": 3, "to": 1})),
        Invalid,
        "covers frames 3..=1",
    );
    let atlas = load(&game(), "ui/hash.json").unwrap();
    assert_fails(atlas.sprite("swrod.png"), NotFound, "did you mean \"sword.png\"?");
}

#[test]
fn withstands_other_encodings_and_damage() {
    assert_sturdy_text(&game(), "ui/hash.json", |vfs| load(vfs, "ui/hash.json"));
}

/// An export of `count` frames from a sprite whose tags have the given first and last frames.
fn part_of_a_sprite(count: usize, tags: &[(&str, u32, u32)]) -> Atlas {
    let frames: Vec<_> = (0..count).map(|frame| named(&format!("hero {frame}"), plain())).collect();
    let tags: Vec<_> =
        tags.iter().map(|(name, from, to)| json!({"name": name, "from": from, "to": to})).collect();
    let key = |frame| json!({"frame": frame, "bounds": {"x": frame, "y": 0, "w": 1, "h": 1}});
    let slices = json!([{"name": "hit", "keys": [key(0), key(1), key(3)]}]);
    let meta = json!({"image": "s.png", "scale": "0,5", "frameTags": tags, "slices": slices});
    let sheet = json(json!({"frames": frames, "meta": meta}));
    load(&files([("s.json", sheet), ("s.png", page())]), "s.json").unwrap()
}

#[test]
fn one_exported_tag_is_found_among_all_the_sprites_tags() {
    fn tags(atlas: &Atlas) -> Vec<(&str, usize, usize)> {
        atlas
            .tags()
            .iter()
            .map(|tag| (&*tag.name, *tag.frames.start(), *tag.frames.end()))
            .collect()
    }
    let sprite = [("idle", 0, 1), ("walk", 2, 5), ("step", 3, 3)];
    let idle = part_of_a_sprite(2, &sprite);
    assert_eq!((idle.frames().len(), tags(&idle)), (2, vec![("idle", 0, 1)]));
    assert_eq!(idle.skipped_tags(), ["walk", "step"]);

    let walk = part_of_a_sprite(4, &sprite);
    assert_eq!(tags(&walk), [("walk", 0, 3), ("step", 1, 1)]);
    assert_eq!([0, 1].map(|frame| walk.slices()[0].at(frame).unwrap().bounds.x), [1, 3]);

    let either = part_of_a_sprite(2, &[("left", 0, 1), ("right", 2, 3)]);
    assert_eq!((either.frames().len(), tags(&either)), (2, vec![]));
    assert_eq!(either.skipped_tags(), ["left", "right"]);
}

#[test]
fn a_quoted_scale_may_have_a_decimal_comma() {
    assert_eq!(part_of_a_sprite(1, &[]).pages()[0].scale, 0.5);
}

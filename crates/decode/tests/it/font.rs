use lysa_decode::font::{Bounds, Font, FontKind, FontOptions, GlyphKey};
use lysa_decode::{ErrorKind, Vfs};
use serde_json::{Value, json};

use crate::support::*;

fn edges(Bounds { left, top, right, bottom }: Bounds) -> [f32; 4] {
    [left, top, right, bottom]
}

/// The red channel of one row of a glyph's image.
fn row(font: &Font, character: char, y: u32) -> Vec<u8> {
    let quad = font.face().glyph(character).unwrap().quad.unwrap();
    let [left, top, right, _] = edges(quad.atlas).map(|edge| edge as u32);
    (left..right).map(|x| font.pages[quad.page].pixel(x, top + y).unwrap()[0]).collect()
}

#[test]
fn ttf_and_otf_give_the_same_bitmap_metrics_and_kerning() {
    let draw = |name| Font::rasterize(&fixture(name), &FontOptions::default().size(10.0)).unwrap();
    let font = draw("boxes.ttf");
    assert_eq!(draw("boxes.otf"), font);
    assert_eq!((font.kind, font.size), (FontKind::Bitmap, 10.0));

    let face = font.face();
    let line = face.metrics;
    assert_eq!(
        [line.ascender, line.descender, line.line_height, line.underline_y],
        [0.8, -0.2, 1.1, -0.125]
    );
    let p = face.glyph('p').unwrap();
    assert_eq!((p.advance, edges(p.quad.unwrap().plane)), (0.5, [0.1, 0.5, 0.4, -0.2]));
    assert_eq!(face.glyph(' ').map(|space| (space.advance, space.quad)), Some((0.3, None)));
    assert!(face.glyph('Z').is_none() && face.glyphs[&GlyphKey::Index(0)].quad.is_some());
    let kerning =
        [('I', 'O'), ('O', 'I'), ('p', 'I'), ('I', 'p')].map(|(a, b)| face.kerning_between(a, b));
    assert_eq!(kerning, [-0.1, 0.05, 0.05, 0.0]);

    assert_eq!([row(&font, 'O', 0), row(&font, 'O', 3)], [[255; 6], [255, 255, 0, 0, 255, 255]]);
}

#[test]
fn edges_are_antialiased() {
    let font = Font::rasterize(&fixture("boxes.ttf"), &FontOptions::default().size(15.0)).unwrap();
    assert_eq!(row(&font, 'I', 5), [128, 255, 255, 128]);
}

#[test]
fn a_distance_field_measures_from_the_outline() {
    for name in ["boxes.ttf", "boxes.otf"] {
        let font =
            Font::rasterize(&fixture(name), &FontOptions::default().size(20.0).distance_range(4))
                .unwrap();
        assert_eq!((font.kind, font.distance_range), (FontKind::Sdf, 4.0));
        let half = [-1.5, -0.5, 0.5, 1.5, 1.5, 0.5, -0.5, -1.5];
        let found =
            row(&font, 'O', 9).into_iter().map(|value| (f32::from(value) / 255.0 - 0.5) * 4.0);
        let errors: Vec<f32> =
            found.zip([half, half].concat()).map(|(a, b)| (a - b).abs()).collect();
        assert!(errors.len() == 16 && errors.iter().all(|&error| error < 0.1), "{errors:?}");
    }
}

#[test]
fn bad_fonts_and_options_are_refused() {
    let options = FontOptions::default().size(8.0).characters("IO".chars());
    assert_fails(Font::rasterize(b"wOF2....", &options), ErrorKind::Unsupported, "web font");
    assert_fails(Font::rasterize(&[], &options.clone().size(f32::NAN)), ErrorKind::Options, "size");
    for file in ["boxes.ttf", "boxes.otf"].map(fixture) {
        assert_cuts_fail(&file, 1, |file| Font::rasterize(&file, &options));
        assert_survives_damage(&file, 200, |file| Font::rasterize(&file, &options));
        assert_any_alignment(&file, |file| Font::rasterize(&file, &options));
    }
}

#[test]
fn a_font_with_far_too_few_units_to_the_em_is_refused() {
    let mut file = fixture("boxes.ttf").to_vec();
    let record = file.array_windows().position(|tag| tag == b"head").unwrap();
    let head = u32::from_be_bytes(*file[record + 8..].first_chunk().unwrap()) as usize;
    file[head + 18..][..2].copy_from_slice(&16_u16.to_be_bytes());
    let options = FontOptions::default().size(12.0).distance_range(2);
    assert_fails(Font::rasterize(&file, &options), ErrorKind::Limit, "ems");
}

/// One typeface as msdf-atlas-gen writes it, with y up if `up` is 1 and down if it is -1.
fn face(up: f32) -> Value {
    let [top, bottom] = if up > 0.0 { [7.5, 3.5] } else { [0.5, 4.5] };
    json!({
        "metrics": {"emSize": 1, "lineHeight": 1.25, "ascender": up, "descender": -0.25 * up},
        "glyphs": [
            {"unicode": 32, "advance": 0.5},
            {"unicode": 65, "advance": 0.75,
             "planeBounds": {"left": 0, "bottom": -0.25 * up, "right": 0.5, "top": 0.75 * up},
             "atlasBounds": {"left": 1.5, "bottom": bottom, "right": 3.5, "top": top}}
        ],
        "kerning": [{"unicode1": 65, "unicode2": 32, "advance": -0.25}]
    })
}

pub fn fonts() -> Vfs {
    let atlas = |origin| json!({"type": "mtsdf", "distanceRange": 2, "size": 4, "width": 4, "height": 8, "yOrigin": origin});
    let mut single = face(1.0);
    single["atlas"] = atlas("bottom");
    let image = png(4, 8, |_, y| [200, y as u8, 0, 10]);
    files([
        ("f/ui.v2.json", json(single)),
        ("f/ui.v2.png", image.clone()),
        ("f/two.json", json(json!({"atlas": atlas("top"), "variants": [face(-1.0), face(-1.0)]}))),
        ("f/two.png", image),
    ])
}

#[test]
fn msdf_fonts_read_the_same_from_either_origin() {
    let font = Font::load_msdf(&fonts(), "f/ui.v2.json").unwrap();
    assert_eq!((font.kind, font.size, font.distance_range), (FontKind::Mtsdf, 4.0, 2.0));
    assert_eq!(font.pages[0].pixel(0, 1), Some([200, 1, 0, 10]));
    let quad = font.face().glyph('A').unwrap().quad.unwrap();
    assert_eq!(
        [edges(quad.plane), edges(quad.atlas)],
        [[0.0, 0.75, 0.5, -0.25], [1.5, 0.5, 3.5, 4.5]]
    );
    assert_eq!(
        (font.face().metrics.descender, font.face().kerning_between('A', ' ')),
        (-0.25, -0.25)
    );
    assert_eq!(
        Font::load_msdf(&fonts(), "f/two.json").unwrap().faces,
        [font.face().clone(), font.face().clone()]
    );
}

#[test]
fn reads_the_bmfont_layout() {
    let description = json!({
        "pages": ["two.png"], "info": {"face": "Two", "size": 4},
        "common": {"lineHeight": 5, "base": 4, "scaleW": 4, "scaleH": 8},
        "distanceField": {"fieldType": "msdf", "distanceRange": 2},
        "chars": [{"id": 65, "x": 1, "y": 2, "width": 2, "height": 4, "xoffset": 0, "yoffset": 1, "xadvance": 3}],
        "kernings": [{"first": 65, "second": 65, "amount": -1}]
    });
    let font =
        Font::load_msdf(&with_file(&fonts(), "f/bm.json", json(description)), "f/bm.json").unwrap();
    let quad = font.face().glyph('A').unwrap().quad.unwrap();
    assert_eq!(
        [edges(quad.plane), edges(quad.atlas)],
        [[0.0, 0.75, 0.5, -0.25], [1.0, 2.0, 3.0, 6.0]]
    );
    assert_eq!((font.kind, font.face().kerning_between('A', 'A')), (FontKind::Msdf, -0.25));
}

#[test]
fn bad_msdf_fonts_are_refused() {
    let load = |vfs: &Vfs| Font::load_msdf(vfs, "f/ui.v2.json");
    for (from, to, text) in [
        ("\"width\": 4", "\"width\": 5", "is for 5x8 pixels, but f/ui.v2.png has 4x8"),
        ("\"right\": 3.5", "\"right\": 9", "Char('A') lies outside"),
        ("\"unicode\": 65", "\"unicode\": 55296", "at glyphs[1]: 55296 is not"),
    ] {
        assert_fails(load(&edited(&fonts(), "f/ui.v2.json", from, to)), ErrorKind::Invalid, text);
    }
    assert_sturdy_text(&fonts(), "f/ui.v2.json", load);
}

#[test]
fn a_page_that_is_named_twice_is_decoded_once() {
    let font = json!({
        "pages": ["two.png", "./two.png"], "chars": [], "info": {"size": 4},
        "common": {"lineHeight": 4, "base": 3, "scaleW": 4, "scaleH": 8}
    });
    let font = Font::load_msdf(&with_file(&fonts(), "f/a.json", json(font)), "f/a.json").unwrap();
    assert_eq!(font.pages[0].pixels().as_ptr(), font.pages[1].pixels().as_ptr());
}

#[test]
fn an_asymmetric_distance_range_keeps_its_middle() {
    let description = json!({
        "atlas": {
            "type": "msdf", "distanceRange": 8, "distanceRangeMiddle": -1.75,
            "size": 32, "width": 8, "height": 8
        },
        "metrics": {"lineHeight": 1, "ascender": 1, "descender": 0},
        "glyphs": []
    });
    let vfs = files([("f.json", json(description)), ("f.png", png(8, 8, |_, _| [0; 4]))]);
    let font = Font::load_msdf(&vfs, "f.json").unwrap();
    assert_eq!((font.distance_range, font.distance_range_middle), (8.0, -1.75));
}

use std::fs;

use lysa_cook::Output;
use serde_json::{Value, json};

use crate::game::{Game, MODEL, SHIP, assert_says};

#[test]
fn the_page_and_the_json_have_the_same_figures_worst_texture_first() {
    let game = Game::new();
    game.paint_large("models/hull paint.png", 0);
    game.paint_large("models/bumps.png", 6);
    game.edit(SHIP, "\"paint\"", r#""<script>\"&""#);
    game.cook(Output::Lazy).run().unwrap();
    let cook = game.cook(Output::Lazy).report(game.path("new/r.html")).report(game.path("r.JSON"));
    assert!(!cook.run().unwrap().changed);
    let page = fs::read_to_string(game.path("new/r.html")).unwrap();
    let json: Value = serde_json::from_slice(&fs::read(game.path("r.JSON")).unwrap()).unwrap();

    let [worst, best] = [0, 1].map(|at| json["textures"][at]["psnr"].as_f64().unwrap());
    assert!(10.0 < worst && worst < best, "{worst} {best}");
    assert_eq!(json["textures"][0]["source"], "models/bumps.png");
    let place = |psnr: f64| page.find(&format!("{psnr:.2} dB")).unwrap();
    assert!(place(worst) < place(best));
    assert_says(&page, &["&lt;script&gt;&quot;&amp;", "world_3d", "image"]);
    assert!(!page.contains("<script") && !page.contains("http"));
    assert_eq!(page.matches("src=\"data:image/png;base64,").count(), 4);

    assert_eq!(json["packs"][0]["bytes"], game.output()["boot.data"].len());
    let total = |list: &str| -> u64 {
        json[list].as_array().unwrap().iter().map(|it| it["bytes"].as_u64().unwrap()).sum()
    };
    assert_eq!(total("kinds"), total("files"));

    assert!(cook.run().unwrap().rebuilt.is_empty());
    assert_eq!(fs::read_to_string(game.path("new/r.html")).unwrap(), page);
}

#[test]
fn the_page_puts_what_is_lost_before_what_lysa_will_not_show_and_both_before_sizes() {
    let game = Game::new();
    game.edit(SHIP, "\"mesh\": 0", "\"mesh\": 0, \"extras\": {\"hp\": 3}");
    game.edit(
        SHIP,
        "\"material\": 0}",
        r#""material": 0}, {"attributes": {"POSITION": 0}, "mode": 0}"#,
    );
    let page = game.cook(Output::Eager).run().unwrap().to_html();
    let order = ["<h2>Lost", "[points-lines]", "<h2>Kept", "[extras]", "<h2>Packs"];
    assert!(order.map(|text| page.find(text).expect(text)).is_sorted(), "{page}");
}

#[test]
fn tints_that_multiply_an_image_get_a_note_in_every_build_that_strict_passes() {
    let game = Game::new();
    game.paint_large("models/hull paint.png", 1);
    let mut model: Value = serde_json::from_str(MODEL).unwrap();
    let primitive = model["meshes"][0]["primitives"][0].clone();
    let tinted = |index: u8| {
        let (mut primitive, red) = (primitive.clone(), f32::from(index) / 16.0);
        primitive["material"] = index.into();
        let color = json!({"baseColorTexture": {"index": 0}, "baseColorFactor": [red, 1, 1, 1]});
        (primitive, json!({ "pbrMetallicRoughness": color }))
    };
    let (primitives, materials): (Vec<_>, Vec<_>) = (0..16).map(tinted).unzip();
    (model["meshes"][0]["primitives"], model["materials"]) = (primitives.into(), materials.into());
    game.write(SHIP, model.to_string());
    for _ in 0..2 {
        let report = game.cook(Output::Eager).strict(true).run().unwrap();
        assert_says(&report.notes[0], &["note: models/ship.gltf", "paint"]);
    }
}

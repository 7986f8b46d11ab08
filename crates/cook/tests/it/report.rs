use std::fs;

use lysa_cook::Output;
use serde_json::Value;

use crate::game::{Game, SHIP, assert_says};

#[test]
fn the_page_and_the_json_have_the_same_figures_worst_texture_first() {
    let game = Game::new();
    game.paint("models/hull paint.png", 0);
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

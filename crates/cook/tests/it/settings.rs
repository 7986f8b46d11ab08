use lysa_cook::{FaultKind, Output};

use crate::game::{Game, MODEL, SHIP, assert_says, shipped};

#[test]
fn later_rules_override_earlier_ones_setting_by_setting() {
    let game = Game::new();
    game.write("models/raft.gltf", MODEL);
    game.settings(
        r#""models": [{"match": "**", "format": "bc1", "quality": "fastest", "max_size": 16},
                      {"match": "models/raft.*", "max_size": 8}]"#,
    );
    let report = game.cook(Output::Eager).run().unwrap();
    let albedos = report.textures.iter().filter(|texture| texture.role == "albedo");
    let found: Vec<_> =
        albedos.map(|t| (&*t.model, t.format[..3].to_lowercase(), t.size.0)).collect();
    assert_eq!(
        found,
        [("models/raft.assets", "bc1".into(), 8), ("models/ship.assets", "bc1".into(), 16)]
    );
}

#[test]
fn ignore_keep_and_convert_decide_what_ships() {
    let game = Game::new();
    game.write("models/ship.blend", "");
    for (members, expected) in [
        (r#""$schema": "", "ignore": ["**/*.blend"]"#, &["ship.assets"][..]),
        (r#""keep": ["models/bumps.png"]"#, &["bumps.png", "ship.assets", "ship.blend"]),
        (
            r#""models": [{"match": "models/**", "convert": false}]"#,
            &["bumps.png", "hull paint.png", "ship.bin", "ship.blend", "ship.gltf"],
        ),
    ] {
        game.settings(members);
        let report = game.cook(Output::Eager).run().unwrap();
        assert_eq!(shipped(&report, "models/"), expected);
        assert!(shipped(&report, "asset-").is_empty());
    }
}

#[test]
fn faulty_settings_are_named() {
    let game = Game::new();
    for (members, phrase) in [
        (r#""ignored": []"#, "unknown field `ignored`"),
        (r#""models": [{"match": "**", "format": "bc9"}]"#, "none of bc1, bc2, bc3, bc7"),
        (r#""models": [{"match": "Models/**"}]"#, "write \"models/**\""),
        (
            r#""models": [{"match": "**", "max_size": 0}]"#,
            "asset-cook.json: 0 is not a whole number",
        ),
        (r#""budgets": {"boot": "lots"}"#, "\"lots\" is not a size"),
        (r#""budgets": {"bot": 1}"#, "no such pack"),
        (r#""ignore": ["ui/*.png"]"#, "\"ui/*.png\" in asset-cook.json ignores it"),
    ] {
        game.settings(members);
        assert_says(&game.faults(false)[0], &[phrase]);
    }
}

#[test]
fn a_loss_is_a_warning_in_every_build_until_it_is_allowed() {
    let game = Game::new();
    game.edit(SHIP, "\"mesh\": 0", "\"mesh\": 0, \"extras\": {\"hp\": 3}");
    assert_says(&game.cook(Output::Eager).run().unwrap().warnings[0], &[SHIP, "Hull"]);
    let strict = game.cook(Output::Eager).strict(true);
    assert_eq!(strict.run().unwrap_err().faults()[0].kind, FaultKind::LysaView);
    game.settings(r#""models": [{"match": "**", "allow": ["extras"]}]"#);
    assert!(!strict.run().unwrap().changed);
}

#[test]
fn a_pack_over_its_budget_fails_the_build_and_names_its_largest_files() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let before = game.output();
    game.settings(&format!(r#""budgets": {{"boot": {}}}"#, before["boot.data"].len()));
    game.cook(Output::Lazy).run().unwrap();

    game.write("fonts/huge.ttf", [7; 20_480]);
    for output in [Output::Lazy, Output::Eager] {
        let error = game.cook(output).report(game.path("report.html")).run().unwrap_err();
        assert_says(
            &error.faults()[0],
            &["the pack boot", "files:\n      20.0 KiB  fonts/huge.ttf"],
        );
        assert_eq!(game.output(), before);
        assert!(game.path("report.html").exists());
    }
    game.settings(r#""budgets": {"*": "20 KiB"}"#);
    assert_says(&game.cook(Output::Eager).run().unwrap_err().faults()[0], &["the output is"]);
}

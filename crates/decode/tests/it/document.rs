use lysa_decode::emitter::Emitter;
use lysa_decode::scene::{Prefab, PrefabLibrary, Registry, Scene};
use lysa_decode::{ErrorKind, Result, json, text};
use serde_json::{Value, json};

use crate::support::{assert_fails, assert_sturdy_text, files, json as to_file, png};

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{FEFF}é\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["é\nb\n".as_bytes(), "\u{FEFF}é\r\nb\r\n".as_bytes(), "é\rb\r".as_bytes(), &utf16]
    {
        assert_eq!(text::decode(saved).unwrap(), "é\nb\n");
    }
    assert_eq!(text::decode(b"").unwrap(), "");
    assert_fails(text::decode(b"a\n\xE9"), ErrorKind::Invalid, "line 2: this is not valid UTF-8");
    assert_eq!(text::decode(b"a\n\xE9").unwrap_err().line(), Some(2));
}

#[test]
fn a_json_error_names_the_asset_layer_line_and_field() {
    let vfs = files([("a.json", "{\n\"speeds\": [1,\n\"fast\"]}".into())]);
    let error = json::load::<std::collections::BTreeMap<String, Vec<u32>>>(&vfs, "app://a.json")
        .unwrap_err();
    assert_eq!(
        (error.asset(), error.layer(), error.line(), error.field()),
        (Some("a.json"), Some("base"), Some(3), Some("speeds[1]"))
    );
    assert_eq!(
        error.to_string(),
        "a.json, layer \"base\", line 3, at speeds[1]: invalid type: string \"fast\", expected u32 (column 6)"
    );
    for (file, text) in [
        ("{} {}", "trailing characters"),
        ("{\n// a\n}", "line 2: JSON cannot have comments"),
        ("[NaN]", "at `NaN]`"),
    ] {
        assert_fails(json::decode::<Value>(file.as_bytes()), ErrorKind::Invalid, text);
    }
}

#[test]
fn an_emitter_has_an_optional_texture_and_keeps_other_fields() {
    let vfs = files([
        ("fx/spark.png", png(1, 1, |_, _| [5; 4])),
        (
            "fx/sparks.json",
            to_file(json!({"texture": "spark.png", "rate": 40, "lifetime": [0.5, 2], "wind": 3})),
        ),
        ("fx/dust.json", to_file(json!({"lifetime": 2}))),
        ("fx/bad.json", to_file(json!({"lifetime": [2, 1]}))),
    ]);
    let load = |name| Emitter::load(&vfs, name, &Default::default());
    let sparks = load("fx/sparks.json").unwrap();
    assert_eq!(
        (sparks.rate, sparks.lifetime, json!(sparks.parameters)),
        (40.0, [0.5, 2.0], json!({"wind": 3}))
    );
    assert_eq!(sparks.texture.unwrap().pixel(0, 0), Some([5; 4]));
    let dust = load("fx/dust.json").unwrap();
    assert_eq!((dust.rate, dust.lifetime, dust.texture), (10.0, [2.0; 2], None));
    assert_fails(load("fx/bad.json"), ErrorKind::Invalid, "at lifetime");
    assert_sturdy_text(&vfs, "fx/sparks.json", |vfs| {
        Emitter::load(vfs, "fx/sparks.json", &Default::default())
    });
}

fn registry() -> Registry {
    Registry::from_iter(["Health", "Position", "Sprite"])
}

fn instantiate(
    entity: Value,
    prefabs: impl IntoIterator<Item = (String, Value)>,
) -> Result<lysa_decode::scene::Entity> {
    let mut library = PrefabLibrary::default();
    for (name, prefab) in prefabs {
        library.insert(name, Prefab::decode(&to_file(prefab), &registry())?);
    }
    let scene = Scene::load(
        &files([("camp.json", to_file(json!({"version": 1, "entities": [entity]})))]),
        "camp.json",
    );
    Ok(scene.unwrap().instantiate(&registry(), &library)?.remove(0))
}

#[test]
fn an_entity_is_merged_over_its_prefabs() {
    let prefabs = [
        (
            "goblin".into(),
            json!({"name": "Goblin", "components": {"Health": {"now": 5, "most": 5}, "Sprite": "g"}}),
        ),
        (
            "chief".into(),
            json!({"prefab": "goblin", "components": {"Health": {"most": 9}}, "children": [{"name": "Hat"}]}),
        ),
    ];
    let entity = json!({"prefab": "chief", "components": {"Position": [1, 2], "Sprite": null}, "children": [{"prefab": "goblin"}]});
    let chief = instantiate(entity, prefabs).unwrap();
    assert_eq!(
        json!(chief.components),
        json!({"Health": {"now": 5, "most": 9}, "Position": [1, 2]})
    );
    assert_eq!(
        chief.children.iter().map(|child| child.name.as_deref().unwrap()).collect::<Vec<_>>(),
        ["Hat", "Goblin"]
    );
    assert_eq!(chief.component::<[i32; 2]>("Position").unwrap(), Some([1, 2]));
    assert_fails(chief.component::<[bool; 2]>("Position"), ErrorKind::Invalid, "at Position");
}

#[test]
fn scenes_are_checked_when_instantiated_and_prefabs_when_loaded() {
    let typo = json!({"children": [{"components": {"Helth": 1}}]});
    let text = "children[0].components: \"Helth\" is not registered; did you mean \"Health\"?";
    assert_fails(
        instantiate(typo.clone(), []),
        ErrorKind::NotFound,
        &format!("camp.json, at entities[0].{text}"),
    );
    assert_fails(Prefab::decode(&to_file(typo), &registry()), ErrorKind::NotFound, text);
    assert_fails(
        instantiate(json!({"prefab": "orc"}), []),
        ErrorKind::NotFound,
        "no prefab \"orc\"",
    );
    assert_fails(
        Scene::decode(br#"{"entities": [{"childs": []}]}"#),
        ErrorKind::Invalid,
        "unknown field `childs`",
    );
    assert_fails(Scene::decode(br#"{"version": 2}"#), ErrorKind::Unsupported, "version 2");
}

#[test]
fn prefabs_cannot_recurse_or_multiply_without_end() {
    let cycle = [
        ("a".into(), json!({"children": [{"prefab": "b"}]})),
        ("b".into(), json!({"prefab": "a"})),
    ];
    assert_fails(instantiate(json!({"prefab": "a"}), cycle), ErrorKind::Invalid, "a > b > a");

    let leaves = ("2".to_owned(), json!({"children": vec![json!({}); 2_000]}));
    let branches = ("1".to_owned(), json!({"children": vec![json!({"prefab": "2"}); 2_000]}));
    assert_fails(
        instantiate(json!({"prefab": "1"}), [leaves, branches]),
        ErrorKind::Limit,
        "1000000 entities",
    );
}

#[test]
fn a_large_prefab_cannot_be_copied_without_end() {
    let registry = Registry::from_iter(["Script"]);
    let large = json!({"components": {"Script": "x".repeat(1 << 20)}});
    let mut library = PrefabLibrary::default();
    library.insert("large", Prefab::decode(large.to_string().as_bytes(), &registry).unwrap());
    let instantiate = |copies: usize| {
        // Each copy drops the component again, so that the test needs little memory.
        let copy = json!({"prefab": "large", "components": {"Script": null}});
        let scene = json!({"entities": vec![copy; copies]}).to_string();
        Scene::decode(scene.as_bytes()).unwrap().instantiate(&registry, &library)
    };
    assert_eq!(instantiate(1_000).unwrap().len(), 1_000);
    assert_fails(instantiate(1_024), ErrorKind::Limit, "1 GiB");
}

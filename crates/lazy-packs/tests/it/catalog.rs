use lysa_lazy_packs::{Catalog, PackInfo};
use serde_json::Value;

use crate::support::lazy_build;

/// The JavaScript module is tested on the same cases.
const CASES: &str = include_str!("../catalog-cases.json");

#[test]
fn each_case_gives_its_error_kind() {
    let cases: Value = serde_json::from_str(CASES).unwrap();
    let valid = cases["valid"].as_str().unwrap();
    assert_eq!(Catalog::parse(valid.as_bytes()).unwrap().pack("dlc").unwrap().size, 1000);
    for edit in cases["edits"].as_array().unwrap() {
        let [from, to, expected] = [0, 1, 2].map(|column| edit[column].as_str().unwrap());
        assert!(valid.contains(from), "{from}");
        let outcome = Catalog::parse(valid.replacen(from, to, 1).as_bytes());
        let kind = outcome.map_or_else(|error| format!("{:?}", error.kind()), |_| "valid".into());
        assert_eq!(kind, expected, "{edit}");
    }
}

#[test]
fn the_hash_is_sha_256() {
    let pack = PackInfo::measure("boot", &b"abc"[..], Vec::new()).unwrap();
    assert_eq!(pack.sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

#[test]
fn awkward_paths_round_trip() {
    let paths =
        ["a \"b\".txt", "ciel étoilé/50%.png", "line\nbreak", "</script>"].map(String::from);
    let boot = PackInfo::measure("boot", &b""[..], paths.into()).unwrap();
    let catalog = Catalog::new(vec![boot]).unwrap();
    assert_eq!(Catalog::parse(catalog.to_json().as_bytes()).unwrap(), catalog);
}

#[test]
fn every_truncation_fails_and_no_changed_byte_panics() {
    let json = lazy_build()["packs.json"].trim_ascii_end().to_vec();
    for at in 0..json.len() {
        Catalog::parse(&json[..at]).unwrap_err();
        for byte in [0, b'"', b'/', b'9', b'e', 0xff] {
            let mut changed = json.clone();
            changed[at] = byte;
            if let Ok(catalog) = Catalog::parse(&changed) {
                assert_eq!(Catalog::parse(catalog.to_json().as_bytes()).unwrap(), catalog);
            }
        }
    }
}

use std::fs;
use std::io::ErrorKind;

use lysa_replace::{Kind, check_is_no_input};
use tempfile::tempdir;

#[test]
fn only_an_earlier_output_of_the_same_kind_may_be_replaced() {
    let folder = tempdir().unwrap();
    let target = folder.path().join("out");
    let dds = |mark: &[u8]| [b"DDS |\0\0\0\x07\x10\x0A\0", &[0; 20][..], mark, &[0; 96]].concat();
    let zip = |rest: &[u8]| [b"PK\x03\x04\x14\0\0\0\0\0\0\0\x21\0", &[0; 16][..], rest].concat();
    let rows: [(Kind, &[u8], &[u8]); 8] = [
        (Kind::ASSETS, b"ASSETS\0\0", b"BLENDER-v405"),
        (Kind::RPACK, b"LYPACK\0\0", b"ASSETS\0\0"),
        (Kind::SKAP, b"SKAP\0\0\0\0", b"SKA"),
        (Kind::ZIP, &zip(b"a.txtLY\0\0"), &zip(b"a.txt")),
        (
            Kind::KTX2,
            b"\xABKTX 20\xBB KTXwriter\0bcn-encode\0",
            b"\xABKTX 20\xBB KTXwriter\0toktx\0",
        ),
        (Kind::DDS, &dds(b""), &dds(b"GIMP-DDS")),
        (Kind::PNG, b"\x89PNG tEXtSoftware\0lysa-assets", b"\x89PNG tEXtSoftware\0Krita"),
        (Kind::GLB, br#"glTF {"generator":"lysa-assets"}"#, br#"glTF {"generator":"Blender"}"#),
    ];
    for (kind, ours, theirs) in rows {
        for replaceable in [ours, b""] {
            fs::write(&target, replaceable).unwrap();
            kind.check_replaceable(&target).unwrap();
        }
        fs::write(&target, theirs).unwrap();
        let error = kind.check_replaceable(&target).unwrap_err();
        assert_eq!(error.cause.kind(), ErrorKind::AlreadyExists);
        assert!(error.to_string().contains("--force"), "{error}");
    }
    Kind::PNG.check_replaceable(folder.path().join("new")).unwrap();
}

#[test]
fn an_input_is_known_under_another_name() {
    let folder = tempdir().unwrap();
    let [input, link, copy] = ["input", "link", "copy"].map(|name| folder.path().join(name));
    fs::write(&input, "source").unwrap();
    fs::hard_link(&input, &link).unwrap();
    fs::copy(&input, &copy).unwrap();

    for target in [link, folder.path().join("./input")] {
        let message = check_is_no_input(target, [&copy, &input]).unwrap_err().to_string();
        assert!(message.contains(&format!("it is the input {}", input.display())), "{message}");
    }
    check_is_no_input(&copy, [&input]).unwrap();
    check_is_no_input(folder.path().join("new"), [&input]).unwrap();
}

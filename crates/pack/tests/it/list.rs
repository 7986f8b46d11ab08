use lysa_pack::list;

fn paths(bytes: &[u8]) -> Vec<String> {
    list::parse(bytes).unwrap().into_iter().map(|line| line.path).collect()
}

#[test]
fn every_way_of_saving_a_list_gives_the_same_paths() {
    let clean = "# comment\nlib/main.lua\n\nres/café one.json\n";
    let windows = clean.replace('\n', "\r\n").replace('/', "\\");
    let marked = format!("\u{feff}{windows}");
    let saved: [Vec<u8>; 7] = [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r").into(),
        windows.clone().into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in saved {
        assert_eq!(paths(&bytes), ["lib/main.lua", "res/café one.json"], "{bytes:?}");
    }
}

#[test]
fn nothing_else_is_trimmed() {
    assert_eq!(paths(b" #a\nb \n./c\n"), [" #a", "b ", "./c"]);
}

#[test]
fn a_code_page_is_refused_with_its_line() {
    let error = list::parse(b"a\ncaf\xe9\n").unwrap_err();
    assert_eq!(error.to_string(), "line 2 is not valid UTF-8; save the file as UTF-8");
}

#[test]
fn utf_16_without_a_mark_is_refused_by_name() {
    let error = list::parse(b"a\0\n\0").unwrap_err();
    assert!(error.to_string().contains("UTF-16 without a byte-order mark"), "{error}");
}

#[test]
fn the_default_list_takes_lysas_folders_and_extensions() {
    let taken = [
        "lib/a.lua",
        "res/deep/b.assets",
        "res/c.jpg",
        "res/d.PNG",
        "res/e.json",
        "res/f.ttf",
        "shaders/g.dxil",
        "shaders/h.spv",
    ];
    let others = ["res/theme.ogg", "src/i.lua", "j.png", "res/.vscode/k.json", "res/._c.jpg"];
    let files: Vec<_> = taken.iter().chain(&others).map(|&name| (name, "")).collect();
    let root = crate::folder(&files);
    let generated = list::generate(&root, &Default::default()).unwrap();
    let mut sorted = taken;
    sorted.sort_unstable();
    assert_eq!(generated.paths, sorted);
    assert_eq!(generated.unselected, ["res/theme.ogg"]);
    assert!(generated.left_out.items().map(|item| item.path).eq(["res/._c.jpg", "res/.vscode"]));
}

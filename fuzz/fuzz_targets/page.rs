//! The web page that a build is put into, through a cook of a small folder.

#![no_main]

use std::fs;

use lysa_cook::{Cook, Output};

lysa_fuzz::target!(|data: &[u8]| {
    // Only `</` keeps its slash, so that the page can inline no file from outside its folder.
    let text = String::from_utf8_lossy(data);
    let pieces: Vec<_> =
        text.split("</").map(|piece| piece.replace(['/', '\\', '&'], "")).collect();

    let folder = tempfile::tempdir().unwrap();
    let [assets, page, out] = ["assets", "page.html", "out"].map(|name| folder.path().join(name));
    fs::create_dir(&assets).unwrap();
    fs::write(assets.join("a.txt"), "a").unwrap();
    fs::write(page.with_file_name("a.js"), "a").unwrap();
    fs::write(&page, pieces.join("</")).unwrap();
    lysa_fuzz::ok(Cook::new(assets, out).output(Output::EagerPage(page)).run());
});

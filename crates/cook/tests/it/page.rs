use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use lysa_cook::Output;

use crate::game::{Game, assert_says};

#[test]
fn a_page_holds_the_lazy_builds_files_as_inert_blocks() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let separate = game.output();
    fs::write(game.path("game.js"), "run()").unwrap();
    let page = "<!-- <script> --><script src=game.js data-inline></script><p>é</BODY><script>'</body>'</script>";
    fs::write(game.path("play.html"), page).unwrap();
    let report = game.cook(Output::LazyPage(game.path("play.html"))).run().unwrap();

    let page = String::from_utf8(game.output().remove("play.html").unwrap()).unwrap();
    assert!(page.starts_with("<!-- <script> --><script type=\"importmap\">"));
    assert!(page.ends_with("</script>\n</BODY><script>'</body>'</script>"));
    assert_says(&page, &["<script src=data:text/javascript;base64,cnVuKCk= data-inline>"]);
    for (name, content) in &separate {
        let block =
            format!("data-lysa-file=\"{name}\">{}</script>", BASE64_STANDARD.encode(content));
        assert_says(&page, &[&block]);
    }
    let (boot, raw) = (&report.packs[0], &separate["boot.data"]);
    assert_eq!(boot.bytes, raw.len() as u64);
    assert_eq!(boot.base64_bytes, Some(BASE64_STANDARD.encode(raw).len() as u64));
    assert_eq!(report.outputs[0].bytes, page.len() as u64);
}

#[test]
fn an_inlined_address_is_read_as_a_browser_reads_it_however_the_page_is_saved() {
    let game = Game::new();
    game.write("../my game.js", "run()");
    let page = "<p>é<script data-inline src='/my%20game.js?v=2&amp;w=3'></script>";
    let marked = format!("\u{feff}{page}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (saved, start) in [(page.as_bytes(), "<p>é"), (&utf16, "\u{feff}<p>é")] {
        game.write("../play.html", saved);
        game.cook(Output::EagerPage(game.path("play.html"))).run().unwrap();
        let cooked = String::from_utf8(game.output().remove("play.html").unwrap()).unwrap();
        assert!(cooked.starts_with(start));
        assert_says(cooked, &["src='data:text/javascript;base64,cnVuKCk='"]);
    }
}

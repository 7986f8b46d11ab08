//! Tests drive scans and hold decoders at gates; none sleeps.

mod cache;
mod loader;
mod reloader;
mod support;
mod watcher;

#[expect(dead_code, reason = "the example's `main`")]
#[path = "../../examples/embedded_under_loose.rs"]
mod embedded_under_loose;
#[expect(dead_code, reason = "the example's `main`")]
#[path = "../../examples/first_load.rs"]
mod first_load;

#[test]
fn the_embedded_example_prints_what_bunyips_does() {
    let mut printed = Vec::new();
    embedded_under_loose::run(&mut printed).unwrap();
    assert_eq!(str::from_utf8(&printed), Ok("The end\n[text/end.txt text/intro.txt]\n\"\"\n"));
}

#[test]
fn the_loader_example_prints_what_bunyips_does() {
    let mut printed = Vec::new();
    first_load::run(&mut printed).unwrap();
    assert_eq!(
        str::from_utf8(&printed),
        Ok("Once upon a time\n[text/intro.txt]\nONCE UPON A TIME\n")
    );
}

//! Turns each Rust block of each page into a module of the test program, so that one compilation
//! and one link serve them all.

#[path = "tests/manual/pages.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod pages;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let watch = |path: &str| println!("cargo::rerun-if-changed=../../{path}");
    ["docs", "crates"].into_iter().for_each(watch);

    let (mut modules, mut table) = (String::new(), String::new());
    for page in pages::all()? {
        watch(&page.path);
        for block in page.rust_blocks().filter(|_| !page.needs_bevy()) {
            let name = format!("{}_{}", page.identifier(), block.line);
            // With the blank lines, a compiler's message has the page's own line number.
            let file = out_dir.join(format!("{name}.rs"));
            fs::write(&file, "\n".repeat(block.line) + &block.text)?;
            let main = match block.has_main() {
                true => "Some(|| super::status_of(main))",
                false => "None",
            };
            writeln!(
                modules,
                "mod {name} {{ include!({file:?}); pub const MAIN: super::Main = {main}; }}"
            )?;
            writeln!(table, "({:?}, {name}::MAIN),", page.place_of(block))?;
        }
    }
    let list = format!("{modules}pub const EXAMPLES: &[(&str, Main)] = &[{table}];");
    Ok(fs::write(out_dir.join("examples.rs"), list)?)
}

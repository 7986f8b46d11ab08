//! The manual, beyond what `cargo test` checks of it: see `xtask/manual`.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use super::support::{must_fail, quietly, tracked};

pub fn check(sh: &Shell) -> Result<()> {
    book(sh)?;
    cmd!(sh, "shellcheck xtask/manual/stand-ins/cargo").run()?;
    // With --workspace, this is the test program that the step `test` has built.
    Ok(cmd!(sh, "cargo test --locked --workspace --test manual -- --ignored").run()?)
}

/// Links and anchors hold both in the book and where the Markdown is read as it is.
fn book(sh: &Shell) -> Result<()> {
    quietly(cmd!(sh, "mdbook build"))?;
    // The book's page for a missing address links to the site's root.
    let book = sh.current_dir().join("target/book");
    quietly(links(sh).arg("--root-dir").arg(&book).arg("target/book/**/*.html"))?;
    quietly(links(sh).args(tracked(sh, "*.md")?))?;

    let scratch = sh.create_temp_dir()?;
    let page = scratch.path().join("page.md");
    sh.write_file(&page, "# Here\n\n[There](#there)\n")?;
    must_fail(links(sh).arg(&page), "#there")
}

fn links(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "lychee --offline --include-fragments --no-progress --no-ignore")
}

//! What keeps a page from escaping the other tests.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::compiled::EXAMPLES;
use crate::pages::{self, Block, FOLDERS, Page, root};

/// What a page is compared with.
struct Repository {
    pages: Vec<Page>,
    contents: String,
    /// The lines of the Bevy workspace that take in a file.
    bevy_includes: String,
}

pub fn check() -> Result<()> {
    let repository = Repository::read()?;
    let faults: Vec<_> = repository.pages.iter().flat_map(|page| repository.faults(page)).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

pub fn no_page_is_missed() -> Result<()> {
    let tracked = Command::new("git").args(["ls-files", "*.md"]).current_dir(root()).output()?;
    ensure!(tracked.status.success(), "{}", String::from_utf8_lossy(&tracked.stderr));
    let pages = pages::all()?;
    for name in String::from_utf8(tracked.stdout)?.lines() {
        ensure!(pages.iter().any(|page| page.path == name), "`pages::all` does not find {name}");
    }
    Ok(())
}

pub fn each_can_fail() -> Result<()> {
    let repository = Repository::read()?;
    for (path, markdown, expected) in [
        ("docs/new.md", "Words.", "SUMMARY.md"),
        ("docs/new.md", "See `crates/nothing`.", "does not exist"),
        ("crates/vfs/README.md", "```toml\n```", "no example"),
        ("new.md", "```\nfn main() {}\n```", "no language"),
        ("new.md", "```rs\nfn main() {}\n```", "write `rust`"),
        ("new.md", "```rust,ignore\n```", "`ignore`"),
        ("new.md", "```rust\n# use std::fs;\n```", "hidden line"),
        ("new.md", "```rust\n```", "[dependencies]"),
        ("new.md", "```rust\n```", "not compiled"),
        ("integrations/bevy/new.md", "```rust\n```", "not compiled"),
        ("docs/guide/bevy.md", "```rust\nfn other() {}\n```", "not compiled"),
    ] {
        let faults = repository.faults(&Page::parse(path, markdown));
        ensure!(faults.concat().contains(expected), "{markdown:?} gave only {faults:?}");
    }
    Ok(())
}

impl Repository {
    fn read() -> Result<Self> {
        let mut bevy_includes = String::new();
        let bevy = root().join("integrations/bevy/src");
        for name in pages::files_in(&bevy)?.iter().filter(|name| name.ends_with(".rs")) {
            let source = fs::read_to_string(bevy.join(name))?;
            bevy_includes.extend(source.lines().filter(|line| line.contains("doc = include_str!")));
        }
        let contents = fs::read_to_string(root().join("docs/SUMMARY.md"))?;
        Ok(Self { pages: pages::all()?, contents, bevy_includes })
    }

    fn faults(&self, page: &Page) -> Vec<String> {
        let mut faults = Vec::new();
        let mut report = |place: &str, fault: &str| faults.push(format!("{place}: {fault}"));
        if let Some(name) = page.path.strip_prefix("docs/").filter(|name| *name != "SUMMARY.md")
            && !self.contents.contains(&format!("]({name})"))
        {
            report(&page.path, "docs/SUMMARY.md does not list it");
        }
        if lacks_example(page) {
            report(&page.path, "the crate's README has no example");
        }
        for span in page.spans.iter().filter(|span| names_missing_file(page, span)) {
            report(&page.path, &format!("{span} does not exist"));
        }
        for block in &page.blocks {
            for fault in self.faults_of_block(page, block) {
                report(&page.place_of(block), fault);
            }
        }
        faults
    }

    fn faults_of_block(&self, page: &Page, block: &Block) -> Vec<&'static str> {
        let is_rust = block.language == "rust";
        let hides = |line: &str| line.split_whitespace().next() == Some("#");
        let dependencies = page.dependencies_of(block).map_or("", |list| &list.text);
        let rules = [
            (block.language.is_empty(), "the block has no language"),
            (["rs", "Rust", "no_run", "ignore"].contains(&&*block.language), "write `rust` first"),
            (block.has_mark("ignore"), "`ignore` is not allowed; `no_run` is"),
            (is_rust && block.text.lines().any(hides), "a hidden line shows on GitHub"),
            (is_rust && dependencies.is_empty(), "no [dependencies] come before it"),
            (is_rust && !self.is_compiled(page, block), "the block is not compiled"),
        ];
        rules.into_iter().filter_map(|(is_broken, fault)| is_broken.then_some(fault)).collect()
    }

    fn is_compiled(&self, page: &Page, block: &Block) -> bool {
        if !page.needs_bevy() {
            return EXAMPLES.iter().any(|(place, _)| *place == page.place_of(block));
        }
        let is_included = |other: &&Page| {
            let name = other.path.strip_prefix("integrations/bevy/");
            name.is_some_and(|name| self.bevy_includes.contains(&format!("../{name}\"")))
        };
        let mut compiled = self.pages.iter().filter(is_included).flat_map(Page::rust_blocks);
        compiled.any(|other| other.text == block.text)
    }
}

/// A library for Rust shows Rust. Programs show commands, and the C library shows C.
fn lacks_example(page: &Page) -> bool {
    let Some(folder) = page.path.strip_suffix("/README.md") else { return false };
    let language = match folder {
        "crates/capi" => "c",
        _ if folder.starts_with("crates/cli-")
            && !root().join(folder).join("src/lib.rs").exists() =>
        {
            "sh"
        }
        _ => "rust",
    };
    let is_crate = folder.split('/').count() == 2
        && ["crates/", "integrations/"].iter().any(|it| folder.starts_with(it));
    is_crate && !page.blocks.iter().any(|block| block.language == language)
}

/// The book cannot link to files outside `docs`, so it names them, and no link checker sees that.
fn names_missing_file(page: &Page, span: &str) -> bool {
    page.path.starts_with("docs/")
        && span.split_once('/').is_some_and(|(folder, _)| FOLDERS.contains(&folder))
        && !span.contains([' ', '*'])
        && !root().join(span).exists()
}

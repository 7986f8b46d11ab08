//! Generates the format contract: golden and invalid files with what a reader must make of them,
//! and the C header. With `--check` it writes nothing, and fails if anything would change.

mod assets;
mod c_header;
mod case;
mod catalog;
mod compressed;
#[cfg(test)]
mod hex_dump;
mod json;
mod layout;
mod rpack;
mod skap;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::case::Format;
use crate::tree::Tree;

const FORMATS: [Format; 6] = [
    assets::FORMAT,
    rpack::FORMAT,
    compressed::framed::FORMAT,
    compressed::later::FORMAT,
    skap::FORMAT,
    catalog::FORMAT,
];
const GOLDEN: &str = "fixtures/contract/golden";
const INVALID: &str = "fixtures/contract/invalid";
const EXPECTED: &str = ".expected.json";

fn main() -> Result<()> {
    let tree = generate()?;
    if std::env::args().any(|argument| argument == "--check") {
        let drift = tree.drift(root())?;
        ensure!(
            drift.is_empty(),
            "run `cargo xtask fixtures`; out of date:\n  {}",
            drift.join("\n  ")
        );
        println!("The contract's files are up to date.");
    } else {
        println!("{} files changed.", tree.write(root())?);
    }
    Ok(())
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this lies in xtask/contract")
}

fn generate() -> Result<Tree> {
    let mut tree = Tree::owning(&[GOLDEN, INVALID]);
    tree.add("ports/c/lysa_formats.h".into(), c_header::text().into());
    for format in FORMATS {
        for case in (format.cases)()? {
            let name = format!("{}{}", case.name, format.suffix);
            let outcome = format.outcome(&case.bytes);
            let found = outcome["error"].as_str();
            ensure!(found == case.error, "{name} must give {:?}, but gives {found:?}", case.error);
            let path = format!("{}/{name}", if found.is_some() { INVALID } else { GOLDEN });
            tree.add(format!("{path}{EXPECTED}"), json::pretty(&outcome).into());
            tree.add(path, case.bytes);
        }
    }
    Ok(tree)
}

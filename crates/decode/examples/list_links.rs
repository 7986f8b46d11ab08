//! Prints every link between the files of a folder or pack, as tab-separated `from`, `to`, `kind`.
//!
//! ```sh
//! cargo run -p lysa-decode --features links,fbx --example list_links -- assets
//! ```

use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;

use lysa_decode::{ErrorKind, Vfs, links};

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args_os().nth(1).ok_or("usage: list_links FOLDER|PACK")?;
    let vfs = Vfs::mount([source])?;
    let mut rows = BTreeSet::new();
    for from in vfs.walk("")?.iter().filter(|path| links::may_have_links(path.as_str())) {
        let found = match links::scan(from.as_str(), &vfs.read(from)?) {
            Err(error) if error.kind() == ErrorKind::FeatureOff => {
                eprintln!("not scanned: {error}");
                continue;
            }
            result => result?.map(|scan| scan.links).unwrap_or_default(),
        };
        for link in found.into_iter().filter(links::Link::is_followed) {
            let kind = link.kind;
            let to = link.follow().map_err(|error| error.in_asset(from.as_str()))?;
            rows.insert(format!("{from}\t{to}\t{kind:?}\n"));
        }
    }
    Ok(std::io::stdout().write_all(String::from_iter(rows).as_bytes())?)
}

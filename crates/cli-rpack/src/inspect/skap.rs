//! A `.skap`, as `skap list` shows it.

use std::io::Write;

use anyhow::Result;
use lysa_skap_build::Listing;
use lysa_vfs::Stream;

pub fn print(stream: Stream, json: bool, stdout: &mut dyn Write) -> Result<()> {
    let listing = Listing::from(skap::Reader::new(stream)?.index().clone());
    if json { crate::output::json(stdout, &listing) } else { Ok(write!(stdout, "{listing}")?) }
}

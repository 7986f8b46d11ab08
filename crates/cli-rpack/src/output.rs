//! Results as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

pub fn json(stdout: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer_pretty(&mut *stdout, value)?;
    Ok(writeln!(stdout)?)
}

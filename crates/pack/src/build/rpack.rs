use lysa_rpack::{Layout, Writer};

use super::input::{Copier, Planned};
use super::output::Output;
use super::report::Share;
use super::twins::Twins;
use crate::error::Result;

/// Returns what each file takes in the pack.
pub(super) fn write(
    files: &[Planned<'_>],
    layout: Layout,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<Share>> {
    let mut writer =
        Writer::new(output, files.len(), layout).map_err(|cause| copier.write_failed(cause))?;
    let mut twins = (layout == Layout::Checked).then(|| Twins::new(files));
    let mut shares = Vec::with_capacity(files.len());
    for (number, file) in files.iter().enumerate() {
        let original =
            twins.as_mut().map_or(Ok(None), |twins| twins.find_original(number, copier))?;
        if let Some(original) = original {
            writer.share_entry(file.name, original).map_err(|cause| copier.write_failed(cause))?;
            copier.advance(file.len());
            shares.push(Share::of_twin(shares[original]));
        } else {
            writer.start_entry(file.name).map_err(|cause| copier.write_failed(cause))?;
            copier.copy(file, &mut writer)?;
            shares.push(Share::own(file.len()));
        }
    }
    writer.finish().map_err(|cause| copier.write_failed(cause))?;
    Ok(shares)
}

//! Text files, however an editor saved them. This needs no feature.

use std::borrow::Cow;

use lysa_vfs::Vfs;

use crate::error::not_a;
use crate::{Error, Result};

/// Reads a text file as [`decode`] does.
pub fn load(vfs: &Vfs, name: &str) -> Result<String> {
    crate::load_with(vfs, name, |file, _| decode(&file).map(Cow::into_owned))
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. The mark is dropped and CRLF becomes LF, as
/// does CR in a file that has no LF.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>> {
    if lysa_vfs::text::is_git_lfs_pointer(file) {
        return Err(not_a("the file itself", file));
    }
    let text = lysa_vfs::text::decode(file).map_err(|cause| {
        let message = "this is not valid UTF-8 or UTF-16; save the file as UTF-8";
        Error::invalid(message).at_line(cause.line).caused_by(cause)
    })?;
    Ok(match (text.contains('\r'), text.contains('\n')) {
        (false, _) => text,
        (true, true) => text.replace("\r\n", "\n").into(),
        (true, false) => text.replace('\r', "\n").into(),
    })
}

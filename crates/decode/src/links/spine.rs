//! The pages of a Spine atlas, in the layout of version 4 or the older one.

use lysa_vfs::AssetPath;

use crate::link::{Link, LinkKind};
use crate::{Result, text};

/// Rules out the JSON, XML and binary files that other engines call `.atlas`.
pub(super) fn is_like(file: &[u8]) -> bool {
    match text::decode(file) {
        Ok(text) => !text.trim_start().starts_with(['{', '<']) && !text.contains('\0'),
        // Text in an old encoding should be reported, and not passed over.
        Err(_) => !file.contains(&0),
    }
}

/// A page's name is the first line that is not a field, at the start or after a blank line.
pub(super) fn links(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    let mut expects_page = true;
    for (number, line) in (1..).zip(text::decode(file)?.lines().map(str::trim)) {
        if line.is_empty() {
            expects_page = true;
        } else if expects_page && !is_field(line) {
            links.push(Link::new(LinkKind::SpinePage, format!("line {number}"), path, line));
            expects_page = false;
        }
    }
    Ok(links)
}

/// A drive or a URL has a colon too, and is a page with a faulty path.
fn is_field(line: &str) -> bool {
    line.split_once(':').is_some_and(|(_, value)| !value.starts_with(['/', '\\']))
}

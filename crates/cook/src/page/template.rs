//! A build inside a web page: each of its files becomes an inert block of base64.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use lysa_diagnostics::{Doing, Error};
use lysa_lazy_packs::JAVASCRIPT_MODULE;
use lysa_pack::marks::PAGE_BLOCK;
use serde_json::{Value, json};

use super::address::Address;
use super::tags::{Tag, find_tags};
use crate::data_url::data_url;
use crate::stop::Stop;

/// A user's page, ready for the blocks to go between its two halves.
#[derive(Debug)]
pub(crate) struct Page {
    pub file_name: String,
    /// The files marked `data-inline`.
    pub inlined: Vec<PathBuf>,
    before_blocks: String,
    after_blocks: String,
}

type Edit = (Range<usize>, String);

impl Page {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).doing("read the page", path)?;
        let text =
            lysa_vfs::text::decode(&bytes).map_err(|e| Error::refused(path, e.to_string()))?;
        // A browser trusts a byte-order mark over the page's own words, so one that had it keeps it.
        let mark = if text.as_bytes() == bytes { "" } else { "\u{feff}" };
        if text.contains(PAGE_BLOCK) {
            return Err(Error::refused(
                path,
                "already holds packs; name the page it was made from",
            ));
        }
        let tags = find_tags(&text);
        let body_end = tags.iter().rfind(|tag| tag.name == "/body").map_or(text.len(), |t| t.start);

        let mut inlined = Vec::new();
        let mut edits =
            vec![add_module(&text, &tags, body_end).map_err(|e| Error::refused(path, e))?];
        let base = tags.iter().filter(|tag| tag.name == "base").find_map(|t| t.attribute("href"));
        let base = base.map_or("", |value| &text[value]);
        for value in tags.iter().filter_map(inlined_address) {
            let address = Address::resolve(&text[value.clone()], base);
            let Some(Address { file, fragment }) = address.map_err(|e| Error::refused(path, e))?
            else {
                continue;
            };
            let file = path.with_file_name(file);
            let content = fs::read(&file).doing("inline", &file)?;
            edits.push((value, data_url(media_type(&file), &content) + &fragment));
            inlined.push(file);
        }
        edits.sort_by_key(|(place, _)| place.start);
        let (early, late) = edits.split_at(edits.partition_point(|(at, _)| at.start <= body_end));
        Ok(Self {
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            inlined,
            before_blocks: mark.to_owned() + &apply(&text, 0..body_end, early),
            after_blocks: apply(&text, body_end..text.len(), late),
        })
    }

    /// Writes the page with a block for each of `files`, which lie in `folder`. Gives its size.
    pub fn write<'a>(
        &self,
        to: &Path,
        folder: &Path,
        files: impl Iterator<Item = &'a str>,
        stop: &Stop,
    ) -> io::Result<u64> {
        let mut page = BufWriter::with_capacity(1 << 18, File::create_new(to)?);
        page.write_all(self.before_blocks.as_bytes())?;
        for name in files {
            write!(page, "{PAGE_BLOCK}{name}\">")?;
            let mut encoder = EncoderWriter::new(&mut page, &BASE64_STANDARD);
            io::copy(&mut stop.guard(File::open(folder.join(name))?), &mut encoder)?;
            encoder.finish()?.write_all(b"</script>\n")?;
        }
        page.write_all(self.after_blocks.as_bytes())?;
        let page = page.into_inner()?;
        page.sync_all()?;
        Ok(page.metadata()?.len())
    }
}

/// Puts the JavaScript module in the page's import map, so that the page's imports stay as they
/// are for a build of separate files. A browser may allow one map only, before any module.
fn add_module(text: &str, tags: &[Tag], body_end: usize) -> Result<Edit, String> {
    let has = |tag: &Tag, name, value| {
        tag.attribute(name).is_some_and(|found| text[found].eq_ignore_ascii_case(value))
    };
    if let Some(tag) = tags.iter().find(|t| t.name == "script" && has(t, "type", "importmap")) {
        let map = serde_json::from_str(&text[tag.content.clone()])
            .map_err(|error| format!("its import map is not valid JSON: {error}"))?;
        return Ok((tag.content.clone(), extend_import_map(map)?));
    }
    let first_use = tags.iter().find(|t| t.name == "script" || has(t, "rel", "modulepreload"));
    let at = first_use.map_or(body_end, |tag| tag.start.min(body_end));
    Ok((at..at, format!("<script type=\"importmap\">{}</script>\n", extend_import_map(json!({}))?)))
}

fn extend_import_map(mut map: Value) -> Result<String, String> {
    let imports = map
        .as_object_mut()
        .and_then(|map| map.entry("imports").or_insert(json!({})).as_object_mut())
        .ok_or("its import map is not an object with an object of imports")?;
    for (name, code) in
        [("lysa-packs", JAVASCRIPT_MODULE), ("./lysa-packs.js", "export * from \"lysa-packs\";")]
    {
        imports.insert(name.to_owned(), data_url("text/javascript", code.as_bytes()).into());
    }
    Ok(map.to_string().replace('<', "\\u003c"))
}

/// The place of the address in a tag that has the attribute `data-inline`.
fn inlined_address(tag: &Tag) -> Option<Range<usize>> {
    tag.attribute("data-inline")?;
    tag.attribute("src").or_else(|| tag.attribute("href"))
}

fn apply(text: &str, part: Range<usize>, edits: &[Edit]) -> String {
    let (mut edited, mut at) = (String::new(), part.start);
    for (place, replacement) in edits {
        edited.extend([&text[at..place.start], replacement]);
        at = place.end;
    }
    edited + &text[at..part.end]
}

/// Browsers insist on these types, and tell other content by its bytes.
fn media_type(file: &Path) -> &'static str {
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("wasm") => "application/wasm",
        Some("js" | "mjs") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

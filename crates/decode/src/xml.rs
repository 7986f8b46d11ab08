//! XML, for the formats that come as XML or JSON.

use roxmltree::{Document, Node, ParsingOptions};

use crate::error::bail;
use crate::{Error, Result};

/// The parser recurses for each element, so depth is checked before it runs.
const MAX_DEPTH: usize = 64;

/// Whether the first visible character is `<`, in UTF-8 or UTF-16.
pub(crate) fn is_xml(file: &[u8]) -> bool {
    let is_visible = |byte: &&u8| byte.is_ascii_graphic();
    file.iter().take(1024).find(is_visible) == Some(&b'<')
}

/// Parses `file` and hands its root element to `read`.
pub(crate) fn read<T>(file: &[u8], read: impl FnOnce(Node<'_, '_>) -> Result<T>) -> Result<T> {
    let text = crate::text::decode(file)?;
    let body = text.trim_start();
    check_depth(body)?;
    // Old Tiled files name a DTD. Entities could hide elements from the depth check.
    let options = ParsingOptions { allow_dtd: !body.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(body, options).map_err(|cause| {
        let lines_before = text[..text.len() - body.len()].matches('\n').count();
        let line = match cause {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                body.lines().count()
            }
            _ => cause.pos().row as usize,
        };
        Error::invalid(format_args!("the XML is malformed: {cause}")).at_line(lines_before + line)
    })?;
    read(document.root_element())
}

/// All the text directly inside `element`, trimmed.
pub(crate) fn text_of(element: Node<'_, '_>) -> String {
    let pieces = element.children().filter(Node::is_text).filter_map(|piece| piece.text());
    pieces.collect::<String>().trim().to_owned()
}

fn check_depth(mut rest: &str) -> Result<()> {
    let mut depth = 0usize;
    while let Some((_, tag)) = rest.split_once('<') {
        let unparsed = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((open, close)) = unparsed.iter().find(|(open, _)| tag.starts_with(open)) {
            rest = tag[open.len()..].split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = tag.bytes().position(|byte| {
            match quote {
                None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                Some(open) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'>'
        });
        let Some(end) = end else { break };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with('!') && !tag[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            bail!(Limit, "the XML is nested deeper than the limit of {MAX_DEPTH}");
        }
        rest = &tag[end..];
    }
    Ok(())
}

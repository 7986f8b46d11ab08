//! Which file a browser would fetch for a `src` or `href`, if the page's folder were the site.

use std::path::{Component, Path, PathBuf};

use html_escape::decode_html_entities;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

#[derive(Debug, PartialEq)]
pub(super) struct Address {
    /// From the page's folder.
    pub file: PathBuf,
    /// Empty, or `#` and a part of the file, such as an SVG's view. It is safe in any attribute.
    pub fragment: String,
}

impl Address {
    /// Takes the values of an attribute and of the page's `<base href>`, as they are written.
    /// `None` if the address holds its content already.
    pub fn resolve(written: &str, base: &str) -> Result<Option<Self>, String> {
        let (address, base) = (clean(written), clean(base));
        if scheme(&address).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data")) {
            return Ok(None);
        }
        let refuse = |problem| format!("cannot inline {written:?}, which {problem}");
        if [&address, &base].iter().any(|it| scheme(it).is_some() || it.starts_with("//")) {
            return Err(refuse("is on another site; put a copy beside the page"));
        }
        let (path, base) = (path_of(&address), path_of(&base));
        let folder = base.rsplit_once('/').filter(|_| !path.starts_with('/')).unwrap_or_default().0;

        let mut file = PathBuf::new();
        for segment in folder.split('/').chain(path.split('/')) {
            let name = percent_decode_str(segment).decode_utf8_lossy();
            match Path::new(&*name).components().collect::<Vec<_>>()[..] {
                [] | [Component::CurDir] => {}
                [Component::ParentDir] if file.file_name().is_some() => drop(file.pop()),
                [step @ (Component::ParentDir | Component::Normal(_))] => file.push(step),
                _ => return Err(refuse("has a / inside a name")),
            }
        }
        if path.is_empty() || file.file_name().is_none() {
            return Err(refuse("names no file"));
        }
        let fragment = address.split_once('#').map(|(_, part)| {
            let part = percent_decode_str(part).decode_utf8_lossy();
            format!("#{}", utf8_percent_encode(&part, NON_ALPHANUMERIC))
        });
        Ok(Some(Self { file, fragment: fragment.unwrap_or_default() }))
    }
}

/// What the HTML and URL parsers do before they look at an address's parts.
fn clean(written: &str) -> String {
    let text = decode_html_entities(written);
    text.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "").replace('\\', "/")
}

fn scheme(address: &str) -> Option<&str> {
    let (scheme, _) = address.split_once(':')?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    is_scheme.then_some(scheme)
}

fn path_of(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_the_file_that_a_browser_would_fetch() {
        for (written, base, file) in [
            ("my%20game.js", "", "my game.js"),
            ("game.js?v=2&amp;x=a/b#top", "", "game.js"),
            (" ./js\\cl%C3%A9.js\n", "", "js/clé.js"),
            ("cat&amp;mouse.js", "", "cat&mouse.js"),
            ("100%.js", "", "100%.js"),
            ("/game.js", "static/", "game.js"),
            ("game.js", "static/index.html?a/b", "static/game.js"),
            ("gone/../../pkg/game.wasm", "", "../pkg/game.wasm"),
        ] {
            let address = Address::resolve(written, base).unwrap().unwrap();
            assert_eq!(address.file, Path::new(file), "{written}");
        }
    }

    #[test]
    fn a_fragment_stays_but_cannot_end_its_attribute() {
        let address = Address::resolve("icons.svg#play&quot;", "").unwrap().unwrap();
        assert_eq!(address.fragment, "#play%22");
    }

    #[test]
    fn what_is_no_file_beside_the_page_is_left_or_refused() {
        assert_eq!(Address::resolve("DATA:text/css,a", ""), Ok(None));
        for written in ["https://example.com/a.js", "//example.com/a.js", "%2Fa%2Fb", "?v=2", ".."]
        {
            assert!(Address::resolve(written, "").is_err(), "{written}");
        }
    }
}

//! Finds a page's tags, as far as is needed to add to it in the right places.

use std::ops::Range;

/// Elements whose content is text, however much it looks like tags.
const RAW_TEXT: [&str; 4] = ["script", "style", "textarea", "title"];

#[derive(Debug)]
pub(super) struct Tag {
    /// In lower case, after a `/` if the tag closes an element.
    pub name: String,
    pub start: usize,
    /// Each name in lower case, with the place of its value inside any quotes.
    pub attributes: Vec<(String, Range<usize>)>,
    /// The element's text if it is one of [`RAW_TEXT`], else empty.
    pub content: Range<usize>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|(found, _)| found == name).map(|(_, value)| value.clone())
    }
}

pub(super) fn find_tags(page: &str) -> Vec<Tag> {
    let page = page.to_ascii_lowercase();
    let mut cursor = Cursor { page: &page, at: 0 };
    let mut tags = Vec::new();
    loop {
        cursor.skip_to("<");
        if cursor.eat("<!--") {
            cursor.skip_to("-->");
        } else if !cursor.eat("<") {
            return tags;
        } else if cursor.rest().starts_with(|c: char| c == '/' || c.is_ascii_alphabetic()) {
            tags.push(cursor.tag());
        }
    }
}

struct Cursor<'a> {
    page: &'a str,
    at: usize,
}

impl Cursor<'_> {
    /// Reads the tag whose `<` was just passed.
    fn tag(&mut self) -> Tag {
        let start = self.at - 1;
        let name = self.page[self.take_while(|c| !c.is_ascii_whitespace() && c != '>')].to_owned();
        let attributes = std::iter::from_fn(|| self.attribute()).collect();
        self.eat(">");
        let content_start = self.at;
        if RAW_TEXT.contains(&name.as_str()) {
            self.skip_to(&format!("</{name}"));
        }
        Tag { name, start, attributes, content: content_start..self.at }
    }

    fn attribute(&mut self) -> Option<(String, Range<usize>)> {
        self.take_while(|c| c.is_ascii_whitespace() || c == '/');
        if self.rest().is_empty() || self.rest().starts_with('>') {
            return None;
        }
        let name = self.take_while(|c| !c.is_ascii_whitespace() && !"=/>".contains(c));
        self.take_while(|c| c.is_ascii_whitespace());
        let value = if self.eat("=") { self.value() } else { self.at..self.at };
        Some((self.page[name].to_owned(), value))
    }

    fn value(&mut self) -> Range<usize> {
        self.take_while(|c| c.is_ascii_whitespace());
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return self.take_while(|c| !c.is_ascii_whitespace() && c != '>');
        };
        let value = self.take_while(|c| !quote.contains(c));
        self.eat(quote);
        value
    }

    fn rest(&self) -> &str {
        &self.page[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn skip_to(&mut self, text: &str) {
        self.at += self.rest().find(text).unwrap_or(self.rest().len());
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().find(|c| !keep(c)).unwrap_or(self.rest().len());
        start..self.at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "<!doctype html><!-- <script> --><BODY title='é > </body>'>1 < 2\
        <script type=module defer>x = '</body>'</SCRIPT><img src = \"a b.png\"/></body>";

    #[test]
    fn comments_values_and_scripts_hide_what_looks_like_a_tag() {
        let tags = find_tags(PAGE);
        let names: Vec<_> = tags.iter().map(|tag| &tag.name).collect();
        assert_eq!(names, ["body", "script", "/script", "img", "/body"]);
        assert_eq!(&PAGE[tags[1].attribute("type").unwrap()], "module");
        assert_eq!(&PAGE[tags[1].content.clone()], "x = '</body>'");
        assert_eq!(&PAGE[tags[3].attribute("src").unwrap()], "a b.png");
    }

    #[test]
    fn every_cut_of_a_page_gives_places_inside_it() {
        for (end, _) in PAGE.char_indices() {
            for tag in find_tags(&PAGE[..end]) {
                assert!(tag.start < end && tag.content.end <= end);
            }
        }
    }
}

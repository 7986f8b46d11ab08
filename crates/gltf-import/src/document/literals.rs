//! Rewrites the two kinds of literal that browsers parse and `serde_json` refuses.

/// The text with each number that is too large for `f64` made the largest that fits, and each half
/// of a surrogate pair that stands alone made U+FFFD. Godot writes infinity as `1e99999`, and
/// exporters in C# and JavaScript cut names in the middle of a pair.
pub(super) fn fit(text: &str) -> String {
    let mut fitted = String::with_capacity(text.len());
    let (mut rest, mut in_string) = (text, false);
    while let Some(first) = rest.chars().next() {
        let (len, replacement) = match first {
            '\\' if in_string => escape(rest),
            '0'..='9' if !in_string => number(rest),
            _ => (first.len_utf8(), None),
        };
        in_string ^= first == '"';
        fitted.push_str(replacement.unwrap_or(&rest[..len]));
        rest = &rest[len..];
    }
    fitted
}

/// The length of the escape at the start of `text`, and what replaces it.
fn escape(text: &str) -> (usize, Option<&'static str>) {
    const LEN: usize = r"\u0000".len();
    let unit = |at: usize| {
        let digits = text.get(at..at + LEN)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    match (unit(0), unit(LEN)) {
        (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (2 * LEN, None),
        (Some(0xD800..0xE000), _) => (LEN, Some(r"\ufffd")),
        _ => (text.chars().take(2).map(char::len_utf8).sum(), None),
    }
}

/// The length of the number at the start of `text`, and what replaces it.
fn number(text: &str) -> (usize, Option<&'static str>) {
    let len = text.find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'));
    let len = len.unwrap_or(text.len());
    (len, text[..len].parse().is_ok_and(f64::is_infinite).then_some("1e308"))
}

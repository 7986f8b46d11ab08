//! Finds the values of a JSON tree by a pattern of keys.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

/// A JSON path, which is only spelled out when there is a fault to report.
pub(super) enum Place<'a> {
    Root,
    Member(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Member(Self::Root, key) => f.write_str(key),
            Self::Member(owner, key) => write!(f, "{owner}.{key}"),
            Self::Item(owner, index) => write!(f, "{owner}[{index}]"),
        }
    }
}

type Visit<'a> = dyn FnMut(&mut Value, &Place<'_>) + 'a;

/// Visits each value at `pattern`: keys joined by dots, with `*` for every item or member.
pub(super) fn each_match(json: &mut Value, pattern: &str, visit: &mut Visit<'_>) {
    descend(json, pattern, &Place::Root, visit);
}

/// Like [`each_match`], below a value that lies at `place`.
pub(super) fn descend(value: &mut Value, pattern: &str, place: &Place<'_>, visit: &mut Visit<'_>) {
    match (pattern.split_once('.').unwrap_or((pattern, "")), value) {
        (("", _), value) => visit(value, place),
        (("*", rest), Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                descend(item, rest, &Place::Item(place, index), visit);
            }
        }
        (("*", rest), Value::Object(members)) => {
            for (key, member) in members {
                descend(member, rest, &Place::Member(place, key), visit);
            }
        }
        ((key, rest), Value::Object(members)) => {
            if let Some(member) = members.get_mut(key) {
                descend(member, rest, &Place::Member(place, key), visit);
            }
        }
        _ => {}
    }
}

/// Like [`each_match`], for the values that are objects.
pub(super) fn each_object(
    json: &mut Value,
    pattern: &str,
    mut visit: impl FnMut(&mut Map<String, Value>),
) {
    each_match(json, pattern, &mut |value, _| {
        if let Value::Object(object) = value {
            visit(object);
        }
    });
}

//! JSON that is easy to read and to compare.

use serde_json::Value;

const WIDTH: usize = 100;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Sorts the keys, and breaks only what does not fit on a line.
pub fn pretty(value: &Value) -> String {
    indented(value, "") + "\n"
}

fn indented(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let (open, items, close): (_, Vec<_>, _) = match value {
        Value::Array(items) => {
            ('[', items.iter().map(|item| indented(item, &inner)).collect(), ']')
        }
        Value::Object(members) => {
            let member = |(key, value)| format!("\"{key}\": {}", indented(value, &inner));
            let mut members: Vec<_> = members.iter().map(member).collect();
            members.sort();
            ('{', members, '}')
        }
        scalar => return scalar.to_string(),
    };
    let line = format!("{open}{}{close}", items.join(", "));
    if indent.len() + line.len() <= WIDTH {
        return line;
    }
    format!("{open}\n{inner}{}\n{indent}{close}", items.join(&format!(",\n{inner}")))
}

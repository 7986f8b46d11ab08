//! Builds glTF's JSON, which may hold no empty list and should hold no default.

use serde_json::{Map, Value};

/// The members of one object.
#[derive(Clone, Default)]
pub(super) struct Object(Map<String, Value>);

impl Object {
    /// `extras` is JSON text, or empty.
    pub fn labelled(name: &str, extras: &str) -> Self {
        let mut object = Self::default().with("name", name);
        if !extras.is_empty() {
            object.0.insert("extras".into(), extras.parse().unwrap_or_else(|_| extras.into()));
        }
        object
    }

    /// Adds a member, unless it is `None` or empty.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let is_empty = match &value {
            Value::Null => true,
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(members) => members.is_empty(),
            _ => false,
        };
        if !is_empty {
            self.0.insert(key.into(), value);
        }
        self
    }

    /// Adds a number, unless it is the default.
    pub fn with_number(self, key: &str, value: f32, default: f32) -> Self {
        self.with(key, (value != default).then(|| number(value)))
    }

    /// Adds a list of numbers, unless it is the default.
    pub fn with_numbers<const N: usize>(self, key: &str, all: [f32; N], default: [f32; N]) -> Self {
        self.with(key, (all != default).then(|| numbers(all)))
    }

    /// Adds an extension, which has a meaning even if it is empty.
    pub fn with_extension(mut self, name: &str, extension: Option<Self>) -> Self {
        if let Some(extension) = extension {
            self.0.entry("extensions").or_insert(Value::Null)[name] = extension.into();
        }
        self
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}

/// The shortest decimal that reads back as `value`, so 0.1 and not 0.10000000149. JSON has no NaN
/// or infinity, so those become 0.
pub(super) fn number(value: f32) -> Value {
    value.to_string().parse().ok().filter(|x: &f64| x.is_finite()).unwrap_or(0.0).into()
}

pub(super) fn numbers(values: impl IntoIterator<Item = f32>) -> Value {
    values.into_iter().map(number).collect()
}

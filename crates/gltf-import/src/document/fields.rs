//! Reads the JSON of materials, cameras and lights as viewers do: a value that cannot be used gives
//! way to its default, with a note.

use serde_json::Value;

use crate::notes::Notes;

/// The members of one object, which may be absent.
pub(crate) struct Fields<'a> {
    json: &'a Value,
    pub json_path: String,
    notes: &'a Notes,
}

impl<'a> Fields<'a> {
    pub fn new(json: &'a Value, json_path: String, notes: &'a Notes) -> Self {
        Self { json, json_path, notes }
    }

    pub fn exists(&self) -> bool {
        !self.json.is_null()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.json.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn object(&self, key: &str) -> Self {
        let json = self.member(key, "an object", |value| value.is_object().then_some(value));
        Self::new(json.unwrap_or(&Value::Null), format!("{}.{key}", self.json_path), self.notes)
    }

    pub fn extension(&self, name: &str) -> Self {
        self.object("extensions").object(name)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.member(key, "text", Value::as_str)
    }

    pub fn name(&self) -> String {
        self.text("name").unwrap_or_default().to_owned()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.member(key, "true or false", |value| match value {
            Value::String(text) => text.to_ascii_lowercase().parse().ok(),
            _ => value.as_bool().or(value.as_f64().map(|number| number != 0.0)),
        })
    }

    /// `None` also for -1, which some writers give for "none".
    pub fn index(&self, key: &str) -> Option<usize> {
        let index = self.member(key, "an index", |value| match value.as_i64()? {
            -1 => Some(None),
            index => usize::try_from(index).ok().map(Some),
        });
        index.flatten()
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.member(key, "a finite number", |value| number(value).filter(|x| x.is_finite()))
    }

    /// A distance that may be endless, which writers spell as 0 or as the largest number they have.
    pub fn limit(&self, key: &str) -> Option<f32> {
        self.member(key, "a number", number).filter(|&limit| limit > 0.0 && limit < f32::MAX)
    }

    /// A colour may have an alpha that it should not, or lack the one that it should.
    pub fn numbers<const N: usize>(&self, key: &str, default: [f32; N]) -> [f32; N] {
        let given = self.member(key, "a list of finite numbers", |value| {
            let items = value.as_array().filter(|items| items.len() >= N.min(3))?;
            items.iter().map(|item| number(item).filter(|x| x.is_finite())).collect()
        });
        let given: Vec<f32> = given.unwrap_or_default();
        if !given.is_empty() && given.len() != N {
            self.mend(key, &format!("it has {} numbers; read as {N}", given.len()));
        }
        std::array::from_fn(|at| given.get(at).copied().unwrap_or(default[at]))
    }

    pub fn mend(&self, key: &str, remedy: &str) {
        self.notes.mend(format_args!("{}.{key}", self.json_path), remedy);
    }

    fn member<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let value = read(self.json.get(key)?);
        if value.is_none() {
            self.mend(key, &format!("it is not {expected}; the default is used"));
        }
        value
    }
}

/// JavaScript takes a number in quotes for the number.
fn number(value: &Value) -> Option<f32> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).map(|number| number as f32)
}

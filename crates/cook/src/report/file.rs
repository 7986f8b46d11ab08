//! A report as a file, which replaces only an earlier report.

use std::fs;
use std::path::Path;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::marks::REPORT_TITLE;
use lysa_replace::{Kind, replace_file};

use super::figures::Report;
use super::html::Page;

const REPORT: Kind = Kind::new("a report of cook", |head| {
    let head = String::from_utf8_lossy(head);
    let words: Vec<&str> = head.split_whitespace().take(4).collect();
    head.contains(REPORT_TITLE) || matches!(words[..], ["{", "\"mode\":", _, "\"changed\":"])
});

impl Report {
    /// The figures as a JSON object, with the names of this type's fields.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report has only text keys") + "\n"
    }

    /// The figures as a web page that needs no other file.
    pub fn to_html(&self) -> String {
        Page(self).to_string()
    }

    pub(crate) fn save(&self, file: &Path) -> Result<(), Error> {
        let is_json = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        fs::create_dir_all(file.parent().unwrap_or(file)).doing("create the folder of", file)?;
        Ok(replace_file(file, if is_json { self.to_json() } else { self.to_html() })?)
    }
}

/// Refuses a `file` that exists, and is not a report in either form.
pub(crate) fn check_replaceable(file: &Path) -> Result<(), Error> {
    Ok(REPORT.check_replaceable(file)?)
}

//! Bars on stderr. They are drawn only on a terminal, and cleared when dropped.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar that counts bytes, and estimates the time left.
pub fn byte_bar() -> ProgressBar {
    bar("{bar:40} {bytes}/{total_bytes}, {eta} left")
}

/// A bar that counts items. Its message must be [`printable`](crate::printable).
pub fn count_bar() -> ProgressBar {
    bar("{bar:30} {pos}/{len} {wide_msg}")
}

fn bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style)
}

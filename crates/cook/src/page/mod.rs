//! The user's web page, which a build can be put inside.

mod address;
mod tags;
mod template;

pub(crate) use template::Page;

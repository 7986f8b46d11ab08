//! Settling each image's format and size, and finding the equal ones, before any is made.

mod exact;
mod images;
mod settle;

pub use images::Plan;

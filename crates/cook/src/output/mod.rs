//! Writes a build's files into a new folder, taking from the previous output whatever is the same.

mod draft;
mod forms;
mod moves;
mod ownership;
mod packs;
mod publish;
mod shares;
mod staging;

pub(crate) use forms::write;
pub(crate) use ownership::Previous;
pub(crate) use packs::Packer;
pub(crate) use publish::Written;
pub(crate) use staging::Staging;

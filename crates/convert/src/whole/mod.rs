//! The whole model: the imported scene in the format's own tables, with no concession to Lysa.
//!
//! Where the two do not differ, these tables come out equal to Lysa's, down to the order of their
//! records. The writer stores only those that differ, and no tail if none does.

mod clips;
mod materials;
mod meshes;
mod model;
mod nodes;

pub(crate) use model::Whole;

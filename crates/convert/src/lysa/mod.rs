//! Every concession to Lysa. [`View::of`] takes a whole scene and gives the one that Lysa can show.
//!
//! | Lysa | So here | File |
//! |---|---|---|
//! | has no skins or morph targets | poses are baked | `pose`, `meshes` |
//! | has no instances, and does not flip a mirrored winding | nodes and meshes are copied | `tree`, `meshes` |
//! | takes a texture in place of a colour | factors are baked | `materials` |
//! | does not blend keys | keys are subdivided | `clips`, `keys`, `curve` |
//! | has 63 bytes for a name, and finds nodes by path | names are fitted | `names` |
//! | uploads aligned rows | rows are padded | `view` |

mod clips;
mod curve;
mod keys;
mod materials;
mod meshes;
mod names;
mod pose;
mod tree;
mod view;

pub(crate) use view::View;

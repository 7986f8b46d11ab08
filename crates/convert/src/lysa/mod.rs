//! Every concession to Lysa. [`View::of`] takes a whole scene and gives the one that Lysa can show.
//!
//! | Lysa | So here | Files |
//! |---|---|---|
//! | has no skins or morph targets | poses are baked | `pose`, `variants` |
//! | has no hidden nodes | their meshes are left out | `tree` |
//! | has one mode and one UV set for a mesh | meshes are split | `meshes` |
//! | has no vertex colours, and does not flip a mirrored winding | materials are copied | `materials` |
//! | takes a texture in place of a colour, and has one shader | factors are baked | `shader`, `glass` |
//! | does not blend keys | keys are subdivided | `clips`, `keys`, `curve` |
//! | has 63 bytes for a name, and finds nodes by path | names are fitted | `names` |
//! | uploads aligned rows | rows are padded | `view` |
//! | shows no more than that | the rest is named in warnings | `unshown` |

mod clips;
mod curve;
mod glass;
mod keys;
mod materials;
mod meshes;
mod names;
mod pose;
mod shader;
mod tree;
mod unshown;
mod variants;
mod view;

pub(crate) use view::View;

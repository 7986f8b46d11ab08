//! What an image is made from, and what its channels mean.

mod alpha;
mod bake;
mod glass;
mod normal;
mod request;
mod specular;
mod texels;

pub use alpha::Alpha;
pub use glass::Glass;
pub(crate) use normal::TwoChannels;
pub use request::Recipe;
pub use specular::{MetalRough, Specular};
pub(crate) use texels::{INPUTS, Shader, Texels};

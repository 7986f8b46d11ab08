//! What a build made, and where its bytes went.

mod figures;
mod file;
mod html;
mod model;
mod table;
mod text;
mod texture;

pub(crate) use figures::SOURCE_KIND;
pub use figures::{
    Cause, FileReport, KindReport, LeftOut, Mode, OutputFile, PackReport, Rebuilt, Report,
};
pub(crate) use file::check_replaceable;
pub use model::ModelReport;
pub(crate) use texture::Previews;
pub use texture::{ImageSaving, TextureReport};

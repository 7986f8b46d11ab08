//! Every loader, on small files of our own making.

mod aseprite;
mod atlas;
mod audio;
mod audio_flaws;
mod bundle;
mod compressed;
mod converted;
mod cooked;
mod document;
mod font;
mod links;
mod manager;
mod model;
mod shader;
mod skap;
mod support;
mod texture;
mod tiled;
mod tracker;

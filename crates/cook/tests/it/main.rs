//! Checking and cooking, on a small game that each test writes for itself.

mod cache;
mod check;
mod compress;
mod game;
mod output;
mod page;
mod report;
mod settings;
mod shipped;
mod textures;
mod watch;
mod windows;

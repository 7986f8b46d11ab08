//! All tests are one program, as linking Bevy is slow. They cook with the main workspace's `rpack`:
//! the one in its `target/debug`, or the one that the variable `RPACK` names.

mod cooked_images;
mod example;
mod headless;
mod layers;
mod lazy;
mod like_gltf;
mod odd_models;
mod project;
mod reloading;
mod renders;
mod stage;

//! The calls between the game and `demo.js`.

#![expect(unsafe_code, reason = "WebAssembly meets the page only through imports and exports")]

use std::cell::RefCell;

use crate::Game;

thread_local! {
    static GAME: RefCell<Option<Game>> = const { RefCell::new(None) };
}

#[unsafe(no_mangle)]
extern "C" fn start() {
    GAME.set(Game::start().inspect_err(|error| show_text(0, &error.to_string())).ok());
}

#[unsafe(no_mangle)]
extern "C" fn enter(level: usize) {
    if let Some(Err(error)) = GAME.with_borrow_mut(|game| Some(game.as_mut()?.enter(level))) {
        show_text(level, &error.to_string());
    }
}

#[unsafe(no_mangle)]
extern "C" fn frame() {
    GAME.with_borrow_mut(|game| game.as_mut().map(Game::frame));
}

#[link(wasm_import_module = "demo")]
unsafe extern "C" {
    pub safe fn show_progress(level: usize, fraction: f32);
    safe fn set_text(level: usize, text: *const u8, length: usize);
    safe fn set_picture(level: usize, svg: *const u8, length: usize);
}

pub fn show_text(level: usize, text: &str) {
    set_text(level, text.as_ptr(), text.len());
}

pub fn show_picture(level: usize, svg: &str) {
    set_picture(level, svg.as_ptr(), svg.len());
}

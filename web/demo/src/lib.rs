//! A tiny game for the browser. Each level is a pack, requested on a click and then read through
//! the VFS and the threadless loader. `build.sh` builds it, and `demo.js` is its other half.

#![cfg(target_family = "wasm")]

mod page;

use std::error::Error;

use lysa_lazy_packs::{Packs, PageTransport, Status};
use lysa_loader::{Handle, Loader, Vfs};

/// The page has a panel for each, in this order.
const LEVELS: [&str; 3] = ["boot", "castle", "forest"];

struct Game {
    packs: Packs<World>,
    world: World,
}

/// What a pack's callback may change.
struct World {
    loader: Loader,
    loading: Vec<(usize, Handle<Level>)>,
}

struct Level {
    story: String,
    picture: String,
}

impl Game {
    fn start() -> Result<Self, Box<dyn Error>> {
        let packs = Packs::open(PageTransport::new())?;
        let loader = Loader::threadless(Vfs::new(packs.source()));
        let mut world = World { loader, loading: Vec::new() };
        // Only boot is there. The other levels show what a read that comes too early says.
        (0..LEVELS.len()).for_each(|level| world.load(level));
        Ok(Self { packs, world })
    }

    fn enter(&mut self, level: usize) -> Result<(), Box<dyn Error>> {
        let name = LEVELS.get(level).ok_or("there is no such level")?;
        let finished = move |world: &mut World, status: &Status| match status.error() {
            None => world.load(level),
            Some(error) => page::show_text(level, &format!("{error}. Click to try again.")),
        };
        Ok(self.packs.retry(name, finished)?)
    }

    fn frame(&mut self) {
        self.packs.update(&mut self.world);
        for (level, name) in LEVELS.iter().enumerate() {
            page::show_progress(level, self.packs.status(name).map_or(0.0, |s| s.progress()));
        }
        self.world.show_loaded_levels();
    }
}

impl World {
    fn load(&mut self, level: usize) {
        let handle = self.loader.load_with(LEVELS[level], |vfs: &Vfs, folder: &str| {
            let read = |file| vfs.read_to_string(format!("{folder}/{file}"));
            read("story.txt").and_then(|story| Ok(Level { story, picture: read("picture.svg")? }))
        });
        self.loading.push((level, handle));
    }

    fn show_loaded_levels(&mut self) {
        self.loader.pump(1);
        self.loading.retain_mut(|(level, handle)| {
            match handle.try_take() {
                None => return true,
                Some(Err(error)) => page::show_text(*level, &error.to_string()),
                Some(Ok(Level { story, picture })) => {
                    page::show_text(*level, &story);
                    page::show_picture(*level, &picture);
                }
            }
            false
        });
    }
}

//! Scene and prefab documents: trees of entities whose components are JSON for an engine to read.
//!
//! ```
//! use lysa_decode::scene::{Prefab, PrefabLibrary, Registry, Scene};
//!
//! let registry = Registry::from_iter(["Health", "Position"]);
//! let goblin = br#"{"components": {"Health": {"now": 5, "most": 5}}}"#;
//! let mut library = PrefabLibrary::default();
//! library.insert("goblin", Prefab::decode(goblin, &registry)?);
//!
//! let camp = br#"{"entities": [{"prefab": "goblin", "components": {"Health": {"now": 2}}}]}"#;
//! let entities = Scene::decode(camp)?.instantiate(&registry, &library)?;
//! let health = &entities[0].components["Health"];
//! assert!(health["now"] == 2 && health["most"] == 5);
//! # Ok::<(), lysa_decode::Error>(())
//! ```

mod entity;
mod instantiate;
mod level;
mod prefab;

pub use entity::{Entity, Registry};
pub use level::Scene;
pub use prefab::{Prefab, PrefabLibrary};

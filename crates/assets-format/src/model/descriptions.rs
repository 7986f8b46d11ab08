use alloc::vec::Vec;

use super::list::List;
use super::material::Material;
use super::node::{Camera, Light};
use super::tables::{Model, SceneInfo};
use super::wire::{Decode, Elements, Encode, Sink};
use crate::cursor::Cursor;

/// A model's materials, lights, cameras and scene, copied so that they outlive the file's bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptions {
    scene: Stored,
    materials: Stored,
    lights: Stored,
    cameras: Stored,
}

impl<I> Model<'_, I> {
    /// Copies what a game still needs once geometry and images are on the GPU.
    pub fn descriptions(&self) -> Descriptions {
        Descriptions {
            scene: Stored::of(&self.scene),
            materials: Stored::of(&self.materials),
            lights: Stored::of(&self.lights),
            cameras: Stored::of(&self.cameras),
        }
    }
}

impl Descriptions {
    /// The scene's name and custom properties.
    pub fn scene(&self) -> SceneInfo<'_> {
        self.scene.get()
    }

    /// What surfaces refer to.
    pub fn materials(&self) -> Vec<Material<'_>> {
        self.materials.get::<List<'_, _>>().to_vec()
    }

    /// What nodes refer to as their light.
    pub fn lights(&self) -> Vec<Light<'_>> {
        self.lights.get::<List<'_, _>>().to_vec()
    }

    /// What nodes refer to as their camera.
    pub fn cameras(&self) -> Vec<Camera<'_>> {
        self.cameras.get::<List<'_, _>>().to_vec()
    }
}

/// A table without streams, as its chunk would hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Stored(Vec<u8>);

impl Stored {
    fn of<'a>(table: &dyn Encode<'a>) -> Self {
        let mut stored = Self::default();
        table.encode("", &mut stored);
        stored
    }

    fn get<'a, T: Decode<'a> + Default>(&'a self) -> T {
        T::decode(&mut Cursor::new(&self.0)).unwrap_or_default()
    }
}

impl Sink<'_> for Stored {
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn stream(&mut self, field: &'static str, _: Elements<'_>) {
        unreachable!("{field} is a stream, which these tables do not have");
    }
}

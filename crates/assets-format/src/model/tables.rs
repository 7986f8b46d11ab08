use super::clip::Clip;
use super::list::List;
use super::material::Material;
use super::mesh::Mesh;
use super::node::{Camera, Light, Node, Skin};
use super::wire::wired;
use crate::{Image, Texture};

/// The whole model. Records refer to each other by index.
///
/// [`Model::parse`] gives one that borrows from a file. The writer takes the same type, but for
/// the images, whose pixels are still to come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model<'a, Images = List<'a, Image<'a>>> {
    /// What the source says about the scene as a whole.
    pub scene: SceneInfo<'a>,
    /// What [`Texture::image`] refers to.
    pub images: Images,
    /// What [`Slot::texture`](crate::Slot::texture) refers to.
    pub textures: List<'a, Texture>,
    /// What surfaces refer to.
    pub materials: List<'a, Material<'a>>,
    /// A model with meshes but no nodes is a mesh library.
    pub meshes: List<'a, Mesh<'a>>,
    /// In any order: a child may come before its parent.
    pub nodes: List<'a, Node<'a>>,
    /// What [`Node::skin`] refers to.
    pub skins: List<'a, Skin<'a>>,
    /// What [`Node::light`] refers to.
    pub lights: List<'a, Light<'a>>,
    /// What [`Node::camera`] refers to.
    pub cameras: List<'a, Camera<'a>>,
    /// The first is the default.
    pub clips: List<'a, Clip<'a>>,
}

wired! {
    /// What the source says about the scene as a whole.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct SceneInfo<'a> {
        /// The name, which may be empty like every other.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
    }
}

impl<'a, Images> Model<'a, Images> {
    /// The same model with another description of its images, as when writing one that was read.
    pub fn with_images<New>(self, images: New) -> Model<'a, New> {
        let Self {
            scene, textures, materials, meshes, nodes, skins, lights, cameras, clips, ..
        } = self;
        Model { scene, images, textures, materials, meshes, nodes, skins, lights, cameras, clips }
    }
}

/// Calls `$each!(tag, field)` for every table but the images, which the writer treats apart.
macro_rules! for_each_table {
    ($each:ident) => {
        $each!(*b"SCEN", scene);
        $each!(*b"TEXS", textures);
        $each!(*b"MATS", materials);
        $each!(*b"MESH", meshes);
        $each!(*b"NODE", nodes);
        $each!(*b"SKIN", skins);
        $each!(*b"LITE", lights);
        $each!(*b"CAMS", cameras);
        $each!($crate::model::tables::CLIPS_TAG, clips);
    };
}
pub(crate) use for_each_table;

pub(crate) const CLIPS_TAG: [u8; 4] = *b"CLIP";
pub(crate) const IMAGES_TAG: [u8; 4] = *b"IMGS";

//! The stages of a conversion, in order.

use std::collections::HashSet;
use std::fmt;
use std::io::{self, Seek, Write};

use lysa_assets_format::write::{self, Writer};
use lysa_assets_format::{RowPitch, Texture};
use lysa_gltf_import::{Blob, import};

use crate::clips::{self, Clip};
use crate::error::write_failure;
use crate::images::Images;
use crate::loss::Losses;
use crate::materials::Materials;
use crate::meshes::{self, Mesh};
use crate::tree::{Node, Tree};
use crate::{Counts, Error, Hooks, Loss, LossKind, Options, Report, Sizes};

/// A model that is converted but for its textures, which take most of the time.
///
/// ```no_run
/// use lysa_convert::{Blob, Conversion, DiskFiles, Hooks, Options};
///
/// let files = DiskFiles::beside("ship.gltf")?;
/// let conversion =
///     Conversion::prepare(Blob::open("ship.gltf")?, |path| files.open(path), &Options::default())?;
/// assert!(conversion.losses().is_empty());
/// let report = conversion.write(std::fs::File::create("ship.assets")?, Hooks::default())?;
/// println!("{} bytes", report.bytes.total);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Conversion {
    contents: Contents,
    images: Images,
    losses: Vec<Loss>,
}

/// What is written before the images, and can then be freed.
struct Contents {
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    materials: Materials,
    textures: Vec<Texture>,
    clips: Vec<Clip>,
    row_pitch: RowPitch,
}

impl Conversion {
    /// Reads a `.gltf` or `.glb` file and converts all but its textures.
    ///
    /// `side_file` opens each buffer and image that the scene uses, by a `/`-separated path that is
    /// relative to the model and may lead out of its folder. [`DiskFiles`](crate::DiskFiles) serves
    /// those of a folder. Images on disk are read only while they are needed.
    ///
    /// # Errors
    ///
    /// If the model, a side file or an option cannot be used.
    pub fn prepare(
        file: impl Into<Blob>,
        side_file: impl FnMut(&str) -> io::Result<Blob>,
        options: &Options,
    ) -> Result<Self, Error> {
        options.check()?;
        let mut reading = lysa_gltf_import::Options::default();
        reading.scene.clone_from(&options.scene);
        reading.skip_idle_morph_targets = true;
        reading.prefer_extension_images = true;
        Self::from_scene(import(file, side_file, &reading)?, options)
    }

    fn from_scene(mut scene: lysa_gltf_import::Scene, options: &Options) -> Result<Self, Error> {
        let mut losses = Losses::default();
        scene.omissions.iter().for_each(|omission| losses.add_omission(omission));
        let mut tree = Tree::new(&scene, &mut losses)?;
        let meshes = meshes::convert(&mut scene, &mut tree, &mut losses)?;
        let clips = clips::convert(&scene, &mut losses)?;
        let surfaces = meshes.iter().flat_map(|mesh| &mesh.surfaces);
        let wanted = surfaces.map(|surface| surface.material).collect();
        let mut materials = Materials::new(&scene, &wanted, &mut losses);
        let images = Images::plan(scene.images, &materials.requests, options, &mut losses)?;
        let textures = materials.bind(images.image_of_request());
        note_capacities(wanted.len(), &textures, meshes.len(), &mut losses);

        let row_pitch = options.backend.row_pitch();
        let contents =
            Contents { nodes: tree.nodes, meshes, materials, textures, clips, row_pitch };
        Ok(Self { contents, images, losses: losses.finish() })
    }

    /// Everything that the output will lack.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// Encodes the textures and writes the file. It buffers, so `output` need not.
    ///
    /// # Errors
    ///
    /// If an image is damaged or `output` fails. What was written by then is of no use.
    pub fn write(
        self,
        mut output: impl Write + Seek + Send,
        hooks: Hooks<'_>,
    ) -> Result<Report, Error> {
        let Self { contents, images, losses } = self;
        let start = output.stream_position().map_err(Error::Write)?;
        let scene = contents.scene(&images);
        let (counts, sizes) = (Counts::of(&scene), Sizes::of(&scene));
        let mut writer = Writer::new(output, &scene).map_err(write_failure)?;
        drop(contents);

        let images = images.write(&mut writer, hooks)?;
        let end =
            writer.finish().map_err(write_failure)?.stream_position().map_err(Error::Write)?;
        let bytes = sizes.completed(images.iter().map(|image| image.bytes).sum(), end - start);
        Ok(Report { losses, images, counts, bytes })
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversion").field("losses", &self.losses).finish_non_exhaustive()
    }
}

impl Contents {
    fn scene<'a>(&'a self, images: &'a Images) -> write::Scene<'a> {
        let meshes = self.meshes.iter().map(|mesh| mesh.record(|key| self.materials.index_of(key)));
        write::Scene {
            images: images.records(),
            textures: self.textures.clone(),
            materials: self.materials.records(),
            meshes: meshes.collect(),
            nodes: self.nodes.iter().map(Node::record).collect(),
            clips: self.clips.iter().map(Clip::record).collect(),
            row_pitch: self.row_pitch,
        }
    }
}

fn note_capacities(materials: usize, textures: &[Texture], meshes: usize, losses: &mut Losses) {
    let samplers: HashSet<_> = textures.iter().map(|&t| Texture { image: None, ..t }).collect();
    let capacities = [
        ("materials", materials, 100),
        // Lysa makes one image on the GPU for each texture.
        ("images", textures.len(), 500),
        ("meshes", meshes, 1000),
        // It has room for 20, and 6 of its own.
        ("samplers", samplers.len(), 14),
    ];
    for (what, count, capacity) in capacities {
        if count > capacity {
            losses.add(LossKind::Capacity, format!("{count} {what} (room for {capacity})"));
        }
    }
}

//! A copy of the assets, and the edits that an artist would make to it.

use std::fs::{self, File, OpenOptions};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use lysa_cook::{Compression, Cook};
use lysa_vfs::DirSource;
use png::{Decoder, Encoder, Transformations};

/// The output and the cache lie beside the assets.
pub struct Project {
    root: tempfile::TempDir,
    /// A `.gltf` file, if there is one.
    model: Option<PathBuf>,
    /// The largest PNG.
    texture: PathBuf,
}

impl Project {
    pub fn copy(data: &Path) -> Result<Self> {
        let (root, mut model, mut textures) = (tempfile::tempdir()?, None, Vec::new());
        for path in DirSource::new(data)?.scan()?.files {
            let copy = path.to_disk_path(&root.path().join("assets"));
            let content = fs::read(path.to_disk_path(data))?;
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::write(&copy, &content)?;
            textures.extend(path.has_extension("png").then(|| (content.len(), copy.clone())));
            model = path.has_extension("gltf").then_some(copy).or(model);
        }
        let (_, texture) = textures.into_iter().max().context("there is no PNG to repaint")?;
        Ok(Self { root, model, texture })
    }

    /// Gives the number of textures encoded.
    pub fn cook(&self, compression: Compression) -> Result<usize> {
        let [assets, out, cache] =
            ["assets", "out", "cache"].map(|name| self.root.path().join(name));
        let cook = Cook::new(assets, out).cache(cache).compression(compression);
        let report = cook.run().map_err(|error| {
            let faults: Vec<String> = error.faults().iter().map(ToString::to_string).collect();
            anyhow!("{error}\n{}", faults.join("\n"))
        })?;
        Ok(report.textures_encoded)
    }

    pub fn remove(&self, folder: &str) -> Result<()> {
        let folder = self.root.path().join(folder);
        Ok(if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }?)
    }

    /// Adds a space, so that the model is converted again but comes out the same.
    pub fn save_model(&self) -> Result<()> {
        let Some(model) = &self.model else { return Ok(()) };
        Ok(OpenOptions::new().append(true).open(model)?.write_all(b" ")?)
    }

    /// Inverts the colours of a square at the texture's top left.
    pub fn repaint(&self, side: usize) -> Result<()> {
        let mut decoder = Decoder::new(BufReader::new(File::open(&self.texture)?));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().context("the PNG is too large")?];
        let image = reader.next_frame(&mut pixels)?;
        for row in pixels.chunks_mut(image.line_size).take(side) {
            for pixel in row.chunks_mut(image.color_type.samples()).take(side) {
                pixel.iter_mut().take(3).for_each(|sample| *sample = !*sample);
            }
        }
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, image.width, image.height);
        encoder.set_color(image.color_type);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(fs::write(&self.texture, file)?)
    }
}

//! The faces and layers of a texture, and where they are in its files.

use lysa_pixels::{Error, HdrReader, Info, Kind, Reader, decode_hdr};

use super::error::TextureError;
use super::options::TextureOptions;
use crate::floats::{Picture, project_face};
use crate::source::SourceFault;

/// The cell of each face, on a grid of squares.
type Cells = [(u32, u32); 6];

/// By the grid's size: a row, a column, and a cross around +Z.
const GRIDS: [((u32, u32), Cells); 3] = [
    ((6, 1), [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)]),
    ((1, 6), [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)]),
    ((4, 3), [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]),
];

/// What each file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    OneImage,
    Faces(Cells),
    Panorama,
}

/// Files of one size.
pub(super) struct Layers<'a> {
    pub files: Vec<&'a [u8]>,
    /// Of one face or layer.
    pub size: (u32, u32),
    pub warnings: Vec<String>,
    infos: Vec<Info>,
    content: Content,
}

impl<'a> Layers<'a> {
    /// Reads the headers.
    pub fn new(files: &[&'a [u8]], options: &TextureOptions) -> Result<Self, TextureError> {
        let (mut infos, mut warnings) = (Vec::<Info>::new(), Vec::new());
        let size_of = |info: &Info| (info.width, info.height);
        for (index, file) in files.iter().enumerate() {
            let (info, flaws) = header(file).map_err(|cause| SourceFault::new(index, cause))?;
            if let Some(first) = infos.first().filter(|first| size_of(first) != size_of(&info)) {
                let [this, first] = [&info, first].map(|it| format!("{}x{}", it.width, it.height));
                let cause = format!("it is {this}, but the texture's first image is {first}");
                return Err(SourceFault::new(index, cause).into());
            }
            warnings.extend(flaws.into_iter().map(|flaw| about(index, files.len(), &flaw)));
            infos.push(info);
        }
        let first = infos.first().ok_or_else(|| TextureError::unsuitable("there is no image"))?;
        let (content, size) = match options.cube {
            true => cube_content(size_of(first))?,
            false => (Content::OneImage, size_of(first)),
        };
        Ok(Self { files: files.to_vec(), size, warnings, infos, content })
    }

    /// The number of faces and layers.
    pub fn count(&self) -> usize {
        self.files.len() * if self.has_one_image_a_file() { 1 } else { 6 }
    }

    pub fn has_one_image_a_file(&self) -> bool {
        self.content == Content::OneImage
    }

    /// A panorama is resampled anyway, so its faces may as well be whole blocks.
    pub fn fit_to_blocks(&mut self, block_side: u32) {
        if self.content == Content::Panorama {
            let side = self.size.0.next_multiple_of(block_side);
            self.size = (side, side);
        }
    }

    pub fn has_hdr(&self) -> bool {
        self.infos.iter().any(|info| info.kind.is_hdr())
    }

    /// Many OpenEXR files have an alpha that is 1 throughout, which only their pixels show.
    pub fn has_translucent_hdr(&self) -> bool {
        let is_translucent = |file: &[u8]| {
            decode_hdr(file).is_ok_and(|image| image.rgba.chunks(4).any(|texel| texel[3] < 0.999))
        };
        let mut files = self.infos.iter().zip(&self.files);
        files.any(|(info, file)| info.kind.is_hdr() && info.has_alpha && is_translucent(file))
    }

    /// Gives `take` each face and layer in order, with the index of its file.
    pub fn for_each(
        &self,
        is_srgb: bool,
        mut take: impl FnMut(usize, Picture) -> Result<(), TextureError>,
    ) -> Result<(), TextureError> {
        self.files.iter().enumerate().try_for_each(|(index, file)| {
            let whole = Picture::decode(file, is_srgb);
            let (whole, side) = (whole.map_err(|e| SourceFault::new(index, e))?, self.size.0);
            match self.content {
                Content::OneImage => take(index, whole),
                Content::Faces(cells) => {
                    cells.into_iter().try_for_each(|cell| take(index, whole.cell(cell, side)))
                }
                Content::Panorama => {
                    (0..6).try_for_each(|face| take(index, project_face(&whole, face, side)))
                }
            }
        })
    }
}

/// A warning, with its image's number if there are several.
pub(super) fn about(index: usize, count: usize, warning: &str) -> String {
    if count == 1 { warning.into() } else { format!("image {}: {warning}", index + 1) }
}

fn header(file: &[u8]) -> Result<(Info, Vec<String>), Error> {
    if Kind::of(file).is_some_and(Kind::is_hdr) {
        return Ok((HdrReader::new(file)?.info(), Vec::new()));
    }
    let reader = Reader::new(file)?;
    Ok((reader.info(), reader.flaws().iter().map(ToString::to_string).collect()))
}

fn cube_content((width, height): (u32, u32)) -> Result<(Content, (u32, u32)), TextureError> {
    let grid = GRIDS.iter().find(|((across, down), _)| width * down == height * across);
    let (content, side) = match grid {
        Some(&((across, _), cells)) => (Content::Faces(cells), width / across),
        None if width == height => (Content::OneImage, width),
        None if width.abs_diff(2 * height) <= 1 => (Content::Panorama, width.div_ceil(4)),
        None => {
            return Err(TextureError::Unsuitable(format!(
                "{width}x{height} makes no cube map; give a panorama of 2:1, a row or column of \
                 six faces, a cross of 4:3, or six square images"
            )));
        }
    };
    Ok((content, (side, side)))
}

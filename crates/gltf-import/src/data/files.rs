//! Opens the buffers and images that a scene uses, and lists all that are missing.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::blob::Blob;
use crate::document::{Document, LFS_POINTER, is_lfs_pointer};
use crate::error::{Error, MissingFile, Result, invalid};
use crate::uri;

pub(crate) type SideFile<'a> = dyn FnMut(&str) -> io::Result<Blob> + 'a;

/// What to open, by index in the file.
pub(crate) struct Wanted {
    pub buffers: BTreeSet<usize>,
    /// Each with the materials that use it.
    pub images: BTreeMap<usize, Vec<String>>,
}

/// What a URI led to.
#[derive(Default)]
pub(crate) struct Opened {
    /// `None` for a side file that is missing, or was not to be opened.
    pub data: Option<Blob>,
    /// `None` if the data is inside the model.
    pub path: Option<String>,
}

pub(super) struct Buffer {
    pub data: Option<Blob>,
    /// Without the data, the length that the JSON states.
    pub len: u64,
    stated_len: u64,
    path: Option<String>,
}

impl Buffer {
    /// Says how much is missing, unless that is only padding, which some exporters do not write.
    pub fn shortfall(&self) -> Option<String> {
        (self.stated_len.div_ceil(4) > self.len.div_ceil(4)).then(|| {
            let what = self.path.as_ref().map_or("the data".to_owned(), |p| format!("\"{p}\""));
            format!("{what} is cut off: it has {} of {} bytes", self.len, self.stated_len)
        })
    }
}

pub(crate) struct Files {
    pub(super) buffers: BTreeMap<usize, Buffer>,
    /// The wanted images that have a URI.
    pub images: BTreeMap<usize, Opened>,
    /// The length of the buffers, counting a file that several of them name once.
    pub(super) stored_len: u64,
    pub(super) are_open: bool,
}

impl Files {
    /// Without `side_file`, the URIs are checked and no side file is opened.
    pub fn open(
        document: &Document,
        wanted: Wanted,
        side_file: Option<&mut SideFile<'_>>,
    ) -> Result<Self> {
        let are_open = side_file.is_some();
        let mut opener = Opener { side_file, missing: Vec::new() };
        let (mut buffers, mut images) = (BTreeMap::new(), BTreeMap::new());
        let (mut stored_len, mut counted) = (0_u64, BTreeSet::new());
        for index in wanted.buffers {
            let buffer = opener.buffer(document, index)?;
            if buffer.path.clone().is_none_or(|path| counted.insert(path)) {
                stored_len = stored_len.saturating_add(buffer.len);
            }
            buffers.insert(index, buffer);
        }
        for (index, materials) in wanted.images {
            let image = &document.root.images[index];
            if let (Some(uri), None) = (&image.uri, image.buffer_view) {
                images.insert(index, opener.open(uri, format!("images[{index}].uri"), materials)?);
            }
        }
        if !opener.missing.is_empty() {
            return Err(Error::MissingFiles(opener.missing));
        }
        Ok(Self { buffers, images, stored_len, are_open })
    }
}

struct Opener<'a, 'b> {
    side_file: Option<&'a mut SideFile<'b>>,
    missing: Vec<MissingFile>,
}

impl Opener<'_, '_> {
    fn buffer(&mut self, document: &Document, index: usize) -> Result<Buffer> {
        let json = &document.root.buffers[index];
        let Opened { data, path } = match (&json.uri, &document.bin) {
            (Some(uri), _) => self.open(uri, format!("buffers[{index}].uri"), Vec::new())?,
            (None, Some(bin)) if index == 0 => Opened { data: Some(bin.clone()), path: None },
            (None, _) => {
                let cause = "it has no uri, and is not the binary chunk of a GLB";
                return Err(invalid(format!("buffers[{index}]"), cause));
            }
        };
        let stated_len = json.byte_length.0;
        // A length that is not stated could be any.
        let assumed_len = if stated_len == 0 { u64::MAX } else { stated_len };
        Ok(Buffer { len: data.as_ref().map_or(assumed_len, Blob::len), data, stated_len, path })
    }

    fn open(&mut self, uri: &str, at: String, materials: Vec<String>) -> Result<Opened> {
        if uri::is_data(uri) {
            let data = uri::data(uri).map_err(|cause| invalid(at, cause))?;
            return Ok(Opened { data: Some(data.into()), path: None });
        }
        let (path, outcome) = match uri::path(uri) {
            Ok(path) => (path.clone(), self.fetch(&path, &uri::tidy(uri))),
            Err(cause) => (uri.to_owned(), Err(io::Error::new(io::ErrorKind::InvalidInput, cause))),
        };
        Ok(outcome.unwrap_or_else(|cause| {
            self.missing.push(MissingFile { json_path: at, path, materials, cause });
            Opened::default()
        }))
    }

    /// Falls back on the URI as written, for exporters that do not escape a `%` in a file's name.
    fn fetch(&mut self, decoded: &str, literal: &str) -> io::Result<Opened> {
        let Some(side_file) = &mut self.side_file else {
            return Ok(Opened { data: None, path: Some(decoded.to_owned()) });
        };
        let (data, path) = match side_file(decoded) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && literal != decoded => {
                (side_file(literal).map_err(|_| error)?, literal)
            }
            outcome => (outcome?, decoded),
        };
        if is_lfs_pointer(&data.head(64)?) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, LFS_POINTER));
        }
        Ok(Opened { data: Some(data), path: Some(path.to_owned()) })
    }
}

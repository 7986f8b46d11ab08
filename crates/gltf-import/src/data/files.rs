//! Opens the buffers and images that a scene uses, and lists all that are missing.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::document::{Document, LFS_POINTER, is_lfs_pointer};
use crate::error::{Result, invalid};
use crate::{Blob, Error, MissingFile, uri};

pub(crate) type SideFile<'a> = dyn FnMut(&str) -> io::Result<Blob> + 'a;

/// What to open, by index in the file.
pub(crate) struct Wanted {
    pub buffers: BTreeSet<usize>,
    /// Each with the materials that use it.
    pub images: BTreeMap<usize, Vec<String>>,
}

/// What a URI led to.
pub(crate) struct Opened {
    pub data: Blob,
    /// `None` if the data is inside the model.
    pub path: Option<String>,
}

pub(crate) struct Files {
    pub buffers: BTreeMap<usize, Blob>,
    /// The wanted images that have a URI.
    pub images: BTreeMap<usize, Opened>,
    /// The length of the buffers, counting a file that several of them name once.
    pub stored_len: u64,
}

pub(crate) fn open_files(
    document: &Document,
    wanted: Wanted,
    side_file: &mut SideFile<'_>,
) -> Result<Files> {
    let mut opener = Opener { side_file, missing: Vec::new() };
    let mut files = Files { buffers: BTreeMap::new(), images: BTreeMap::new(), stored_len: 0 };
    let mut counted = BTreeSet::new();
    for index in wanted.buffers {
        let Some(opened) = opener.buffer(document, index)? else { continue };
        if opened.path.is_none_or(|path| counted.insert(path)) {
            files.stored_len += opened.data.len();
        }
        files.buffers.insert(index, opened.data);
    }
    for (index, materials) in wanted.images {
        let image = &document.root.images[index];
        if let (Some(uri), None) = (&image.uri, image.buffer_view) {
            let opened = opener.open(uri, format!("images[{index}].uri"), materials)?;
            files.images.extend(opened.map(|opened| (index, opened)));
        }
    }
    if opener.missing.is_empty() { Ok(files) } else { Err(Error::MissingFiles(opener.missing)) }
}

struct Opener<'a, 'b> {
    side_file: &'a mut SideFile<'b>,
    missing: Vec<MissingFile>,
}

impl Opener<'_, '_> {
    fn buffer(&mut self, document: &Document, index: usize) -> Result<Option<Opened>> {
        let buffer = &document.root.buffers[index];
        let opened = match (&buffer.uri, &document.bin) {
            (Some(uri), _) => self.open(uri, format!("buffers[{index}].uri"), Vec::new())?,
            (None, Some(bin)) if index == 0 => Some(Opened { data: bin.clone(), path: None }),
            (None, _) => {
                let cause = "it has no uri, and is not the binary chunk of a GLB";
                return Err(invalid(format!("buffers[{index}]"), cause));
            }
        };
        let promised = buffer.byte_length.0;
        // Some exporters count padding that they do not write.
        if let Some(short) = opened.as_ref().filter(|o| o.data.len().next_multiple_of(4) < promised)
        {
            let what = short.path.as_ref().map_or("the data".to_owned(), |p| format!("\"{p}\""));
            let cause =
                format!("{what} is cut off: it has {} of {promised} bytes", short.data.len());
            return Err(invalid(format!("buffers[{index}].byteLength"), cause));
        }
        Ok(opened)
    }

    /// Gives `None` for a file that it has noted as missing.
    fn open(&mut self, uri: &str, at: String, materials: Vec<String>) -> Result<Option<Opened>> {
        if uri::is_data(uri) {
            let data = uri::data(uri).map_err(|cause| invalid(at, cause))?;
            return Ok(Some(Opened { data: data.into(), path: None }));
        }
        let (path, outcome) = match uri::path(uri) {
            Ok(path) => (path.clone(), self.fetch(&path, &uri::tidy(uri))),
            Err(cause) => (uri.to_owned(), Err(io::Error::new(io::ErrorKind::InvalidInput, cause))),
        };
        match outcome {
            Ok(opened) => return Ok(Some(opened)),
            Err(cause) => self.missing.push(MissingFile { json_path: at, path, materials, cause }),
        }
        Ok(None)
    }

    /// Falls back on the URI as written, for exporters that do not escape a `%` in a file's name.
    fn fetch(&mut self, decoded: &str, literal: &str) -> io::Result<Opened> {
        let (data, path) = match (self.side_file)(decoded) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && literal != decoded => {
                ((self.side_file)(literal).map_err(|_| error)?, literal)
            }
            outcome => (outcome?, decoded),
        };
        if is_lfs_pointer(&data.head(64)?) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, LFS_POINTER));
        }
        Ok(Opened { data, path: Some(path.to_owned()) })
    }
}

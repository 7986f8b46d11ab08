//! Requesting packs, and following them until they are mounted.

use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use lysa_vfs::{PackSource, Source};

use crate::fetcher::Fetcher;
use crate::store::Store;
use crate::{Catalog, EAGER_FILE_NAME, Error, FolderTransport, Status, Transport};

const DEFAULT_BYTES_PER_UPDATE: usize = 2 << 20;
/// Nothing says how long these two files should be, and a server may send without end.
pub(crate) const MAX_CATALOG_BYTES: u64 = 128 << 20;
const MAX_EAGER_BYTES: u64 = 2 << 30;

type Callback<C> = Box<dyn FnOnce(&mut C, &Status)>;

/// The packs of a game's build, lazy or eager.
///
/// Packs are fetched one at a time, in the order of their requests, and stay mounted for good.
/// `C` is whatever the game hands to [`update`](Self::update) for its callbacks to change.
///
/// It stays on its thread, so that callbacks and transports need not be `Send`. Its
/// [`source`](Self::source) can be read from any.
pub struct Packs<C = ()> {
    source: Arc<dyn Source>,
    /// Absent in an eager build.
    fetcher: Option<Fetcher>,
    callbacks: Vec<(String, Callback<C>)>,
    bytes_per_update: usize,
}

impl<C> Packs<C> {
    /// Opens the build that `transport` reaches, and waits until its boot pack is mounted.
    ///
    /// A build without a catalog is eager: its one pack is read into memory, up to 2 GiB.
    pub fn open(transport: impl Transport + 'static) -> Result<Self, Error> {
        Self::open_with(Box::new(transport), None)
    }

    /// Like [`open`](Self::open), but keeps a lazy build's packs in `folder` for later runs.
    ///
    /// A kept pack is checked against the catalog, and fetched again if it is old or damaged. When
    /// the catalog cannot be fetched, the last run's is used, so the game starts offline.
    pub fn open_keeping(
        transport: impl Transport + 'static,
        folder: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let store =
            Store::open(folder).map_err(|cause| Error::Keep { folder: folder.into(), cause })?;
        Self::open_with(Box::new(transport), Some(store))
    }

    fn open_with(mut transport: Box<dyn Transport>, store: Option<Store>) -> Result<Self, Error> {
        let catalog = match read_whole(&mut transport, Catalog::FILE_NAME, MAX_CATALOG_BYTES) {
            Err(Error::Fetch { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                let pack = read_whole(&mut transport, EAGER_FILE_NAME, MAX_EAGER_BYTES)?;
                return Self::eager_pack(PackSource::from_bytes(pack));
            }
            Err(error @ Error::Fetch { .. }) => {
                store.as_ref().and_then(Store::catalog).ok_or(error)?
            }
            json => Catalog::parse(&json?).map_err(Error::Catalog)?,
        };
        let fetcher = Fetcher::boot(catalog, transport, store)?;
        Ok(Self::new(fetcher.mounts.clone(), Some(fetcher)))
    }

    /// Like [`open`](Self::open) for a folder on disk, but an eager build's pack stays on disk, at any size.
    pub fn open_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        if folder.join(Catalog::FILE_NAME).exists() {
            Self::open(FolderTransport::new(folder))
        } else {
            Self::eager_pack(PackSource::open(folder.join(EAGER_FILE_NAME)))
        }
    }

    /// Serves everything from `source`, such as the loose files of a game in development.
    /// Every pack is ready, whatever its name.
    pub fn eager(source: impl Source) -> Self {
        Self::new(Arc::new(source), None)
    }

    fn eager_pack(pack: Result<PackSource, lysa_vfs::Error>) -> Result<Self, Error> {
        pack.map(Self::eager).map_err(|cause| Error::Mount { file: EAGER_FILE_NAME.into(), cause })
    }

    fn new(source: Arc<dyn Source>, fetcher: Option<Fetcher>) -> Self {
        Self { source, fetcher, callbacks: Vec::new(), bytes_per_update: DEFAULT_BYTES_PER_UPDATE }
    }

    /// A layer for the game's [`Vfs`](lysa_vfs::Vfs), which gains each pack as it is mounted.
    ///
    /// It lists every file of the build. Reading one too early is an error that names its pack.
    pub fn source(&self) -> impl Source + use<C> {
        self.source.clone()
    }

    /// The catalog of a lazy build.
    pub fn catalog(&self) -> Option<&Catalog> {
        self.fetcher.as_ref().map(|fetcher| &fetcher.catalog)
    }

    /// Limits what one [`update`](Self::update) copies, decodes and hashes. The default is 2 MiB.
    pub fn set_bytes_per_update(&mut self, bytes: NonZeroUsize) {
        self.bytes_per_update = bytes.get();
    }

    /// Asks for a pack. Once it is ready or has failed, `finished` is called from an
    /// [`update`](Self::update), never from here. A pack is fetched once however often it is
    /// requested, and every callback runs.
    ///
    /// It fails only if the build is lazy and has no such pack.
    pub fn request(
        &mut self,
        name: &str,
        finished: impl FnOnce(&mut C, &Status) + 'static,
    ) -> Result<(), Error> {
        if let Some(fetcher) = &mut self.fetcher {
            fetcher.enqueue(name)?;
        }
        self.callbacks.push((name.to_owned(), Box::new(finished)));
        Ok(())
    }

    /// Like [`request`](Self::request), but a pack that has failed is fetched again.
    pub fn retry(
        &mut self,
        name: &str,
        finished: impl FnOnce(&mut C, &Status) + 'static,
    ) -> Result<(), Error> {
        if let (Some(Status::Failed(_)), Some(fetcher)) = (self.status(name), &mut self.fetcher) {
            fetcher.statuses.insert(name.to_owned(), Status::Idle);
        }
        self.request(name, finished)
    }

    /// How far a pack had come at the last update. `None` if the build is lazy and lacks it.
    pub fn status(&self, name: &str) -> Option<Status> {
        match &self.fetcher {
            Some(fetcher) => fetcher.statuses.get(name).cloned(),
            None => Some(Status::Ready),
        }
    }

    /// Moves the current download on, mounts it if it is whole, and runs the callbacks that are
    /// due, in the order of their requests. Call it once a frame; it never waits.
    pub fn update(&mut self, context: &mut C) {
        if let Some(fetcher) = &mut self.fetcher {
            fetcher.advance(self.bytes_per_update);
        }
        for (name, callback) in std::mem::take(&mut self.callbacks) {
            match self.status(&name) {
                Some(status @ (Status::Ready | Status::Failed(_))) => callback(context, &status),
                _ => self.callbacks.push((name, callback)),
            }
        }
    }
}

impl<C> fmt::Debug for Packs<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let statuses = self.fetcher.as_ref().map(|fetcher| &fetcher.statuses);
        f.debug_struct("Packs").field("statuses", &statuses).finish_non_exhaustive()
    }
}

fn read_whole(transport: &mut impl Transport, file: &str, limit: u64) -> Result<Vec<u8>, Error> {
    let (mut bytes, file) = (Vec::new(), file.to_owned());
    let read = transport.open(&file).and_then(|mut stream| {
        stream.by_ref().take(limit).read_to_end(&mut bytes)?;
        // Kept out of `bytes`, which would double its memory for one byte more.
        io::copy(&mut stream.take(1), &mut io::sink())
    });
    match read {
        Ok(0) => Ok(bytes),
        Ok(_) => Err(Error::TooLarge { file, limit }),
        Err(cause) => Err(Error::Fetch { file, cause }),
    }
}

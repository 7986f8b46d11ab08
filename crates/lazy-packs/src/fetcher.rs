//! The queue of a lazy build: where each pack comes from, and how far it has come.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use lysa_vfs::Bytes;

use crate::download::Download;
use crate::mounts::Mounts;
use crate::store::Store;
use crate::{BOOT, Catalog, Error, PackInfo, Status, Transport};

pub(crate) struct Fetcher {
    pub catalog: Catalog,
    pub mounts: Arc<Mounts>,
    pub statuses: HashMap<String, Status>,
    transport: Box<dyn Transport>,
    store: Option<Store>,
    queue: VecDeque<PackInfo>,
    /// Of the pack at the front of the queue.
    download: Option<(Download, Origin)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Store,
    Transport,
}

impl Fetcher {
    /// Waits until the boot pack is mounted.
    pub fn boot(
        catalog: Catalog,
        transport: Box<dyn Transport>,
        store: Option<Store>,
    ) -> Result<Self, Error> {
        let boot = find(&catalog, BOOT)?.clone();
        let mut fetcher = Self {
            mounts: Arc::new(Mounts::new(&catalog)),
            statuses: catalog
                .packs()
                .iter()
                .map(|pack| (pack.name.clone(), Status::Idle))
                .collect(),
            catalog,
            transport,
            store,
            queue: VecDeque::new(),
            download: None,
        };
        let (bytes, origin) = fetcher.read_boot(&boot)?;
        fetcher.mount(&boot, bytes, origin)?;
        fetcher.statuses.insert(boot.name, Status::Ready);
        if let Some(store) = &fetcher.store {
            store.keep_catalog(&fetcher.catalog);
        }
        Ok(fetcher)
    }

    fn read_boot(&mut self, boot: &PackInfo) -> Result<(Vec<u8>, Origin), Error> {
        let kept = self.store.as_ref().and_then(|store| store.file(boot));
        if let Some(Ok(bytes)) = kept.map(|file| Download::whole(boot, Ok(Box::new(file)))) {
            return Ok((bytes, Origin::Store));
        }
        let mut fetch = || Download::whole(boot, self.transport.open_boot(boot));
        let bytes = match fetch() {
            // No game is running yet to call `retry`, and a cache's bad copy would bar every start.
            Err(Error::WrongHash { .. } | Error::WrongSize { .. }) => fetch(),
            first => first,
        };
        Ok((bytes?, Origin::Transport))
    }

    pub fn enqueue(&mut self, name: &str) -> Result<(), Error> {
        let pack = find(&self.catalog, name)?;
        if let Some(status @ Status::Idle) = self.statuses.get_mut(name) {
            *status = Status::Queued;
            self.queue.push_back(pack.clone());
        }
        Ok(())
    }

    pub fn advance(&mut self, budget: usize) {
        let Some(pack) = self.queue.pop_front() else { return };
        let status = self.fetch(&pack, budget).unwrap_or_else(|e| Status::Failed(Arc::new(e)));
        let unfinished = matches!(status, Status::Loading { .. });
        self.statuses.insert(pack.name.clone(), status);
        if unfinished {
            self.queue.push_front(pack);
        }
    }

    fn fetch(&mut self, pack: &PackInfo, budget: usize) -> Result<Status, Error> {
        let (mut download, mut origin) = match self.download.take() {
            Some(under_way) => under_way,
            None => match self.store.as_ref().and_then(|store| store.start(pack)) {
                Some(kept) => (Download::new(pack, Ok(kept))?, Origin::Store),
                None => self.start(pack)?,
            },
        };
        match download.advance(pack, budget) {
            Ok(Some(bytes)) => return self.mount(pack, bytes, origin).map(|()| Status::Ready),
            Ok(None) => {}
            Err(_) if origin == Origin::Store => (download, origin) = self.start(pack)?,
            Err(error) => return Err(error),
        }
        let received = download.received();
        self.download = Some((download, origin));
        Ok(Status::Loading { received, total: pack.size })
    }

    fn start(&mut self, pack: &PackInfo) -> Result<(Download, Origin), Error> {
        Ok((Download::new(pack, self.transport.start(pack))?, Origin::Transport))
    }

    fn mount(&mut self, pack: &PackInfo, bytes: Vec<u8>, origin: Origin) -> Result<(), Error> {
        let bytes = Bytes::from(bytes);
        self.mounts.mount(pack, bytes.clone())?;
        if let (Some(store), Origin::Transport) = (&mut self.store, origin) {
            store.keep(pack, bytes);
        }
        Ok(())
    }
}

fn find<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a PackInfo, Error> {
    catalog.pack(name).ok_or_else(|| Error::UnknownPack {
        name: name.to_owned(),
        known: catalog.packs().iter().map(|pack| pack.name.clone()).collect(),
    })
}

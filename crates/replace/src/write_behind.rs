//! Saving a file to the disk on another thread while it is still being written.

use std::fs::File;
use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{Builder, JoinHandle};

/// Fewer bytes than this are not worth a wait for the disk.
const STEP: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct WriteBehind {
    unsaved: usize,
    requests: SyncSender<()>,
    saver: JoinHandle<io::Result<()>>,
}

impl WriteBehind {
    pub fn start(file: &File) -> io::Result<Self> {
        let (file, (requests, received)) = (file.try_clone()?, sync_channel(1));
        let saver =
            Builder::new().spawn(move || received.iter().try_for_each(|()| file.sync_data()))?;
        Ok(Self { unsaved: 0, requests, saver })
    }

    pub fn wrote(&mut self, len: usize) {
        self.unsaved += len;
        if self.unsaved >= STEP {
            self.unsaved = 0;
            // A request that is already waiting will save these bytes too.
            let _ = self.requests.try_send(());
        }
    }

    /// The system reports a failed write only once, so the caller's own sync would miss it.
    pub fn finish(self) -> io::Result<()> {
        drop(self.requests);
        self.saver.join().unwrap_or_else(|_| Err(io::Error::other("saving it was interrupted")))
    }
}

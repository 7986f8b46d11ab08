//! What a transport must do.

use std::io::{self, Read};

use crate::PackInfo;

/// Where the files of a build come from: a folder, a server, a web page, a store's delivery.
///
/// A transport only moves bytes. [`Packs`](crate::Packs) checks them against the catalog, and
/// asks for a pack a second time only if the first attempt failed.
pub trait Transport {
    /// Opens a file that the game cannot start without: the catalog, the boot pack, or an eager
    /// build's one pack. It may block. A file that the build lacks is [`io::ErrorKind::NotFound`].
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>>;

    /// Opens the boot pack. It may block. Override it to make use of the pack's size or hash.
    fn open_boot(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        self.open(&pack.file_name())
    }

    /// Starts to fetch a deferred pack. This is called within a frame, so neither it nor the
    /// stream may block: while no bytes are at hand, the stream answers
    /// [`io::ErrorKind::WouldBlock`]. [`in_background`](crate::in_background) makes such a stream from a blocking one.
    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>>;
}

impl<T: Transport + ?Sized> Transport for Box<T> {
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        (**self).open(file)
    }

    fn open_boot(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        (**self).open_boot(pack)
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        (**self).start(pack)
    }
}

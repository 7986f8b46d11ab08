//! One file, as Bevy reads it.

use std::io::{self, Read, Seek, SeekFrom};
use std::pin::Pin;
use std::task::{Context, Poll};

use bevy::asset::io::{
    Reader, ReaderNotSeekableError, STACK_FUTURE_SIZE, SeekableReader, StackFuture,
};
use bevy::tasks::futures_lite::{AsyncRead, AsyncSeek};
use lysa_vfs::{AssetPathBuf, Stream, Vfs};

/// It blocks, which is what the threads of Bevy's I/O pool are for.
pub struct File<'a> {
    vfs: &'a Vfs,
    name: AssetPathBuf,
    /// Opened only for a loader that reads in parts. Most take the whole file, which a framed pack
    /// decodes on several threads.
    stream: Option<Stream>,
    was_read_whole: bool,
}

impl<'a> File<'a> {
    pub fn new(vfs: &'a Vfs, name: AssetPathBuf) -> Self {
        Self { vfs, name, stream: None, was_read_whole: false }
    }

    fn stream(&mut self) -> io::Result<&mut Stream> {
        let stream = self.stream.take().map_or_else(|| self.vfs.open(&self.name), Ok)?;
        let stream = self.stream.insert(stream);
        if std::mem::take(&mut self.was_read_whole) {
            stream.seek(SeekFrom::End(0))?;
        }
        Ok(stream)
    }

    fn read_rest(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        if self.stream.is_some() || self.was_read_whole || !buffer.is_empty() {
            return self.stream()?.read_to_end(buffer);
        }
        *buffer = self.vfs.read(&self.name)?.into();
        self.was_read_whole = true;
        Ok(buffer.len())
    }
}

impl AsyncRead for File<'_> {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(self.get_mut().stream().and_then(|stream| stream.read(buffer)))
    }
}

impl AsyncSeek for File<'_> {
    fn poll_seek(self: Pin<&mut Self>, _: &mut Context<'_>, to: SeekFrom) -> Poll<io::Result<u64>> {
        Poll::Ready(self.get_mut().stream().and_then(|stream| stream.seek(to)))
    }
}

impl Reader for File<'_> {
    fn read_to_end<'a>(
        &'a mut self,
        buffer: &'a mut Vec<u8>,
    ) -> StackFuture<'a, io::Result<usize>, STACK_FUTURE_SIZE> {
        StackFuture::from(async { self.read_rest(buffer) })
    }

    fn seekable(&mut self) -> Result<&mut dyn SeekableReader, ReaderNotSeekableError> {
        Ok(self)
    }
}

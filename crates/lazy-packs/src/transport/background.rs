//! Makes a blocking stream into one that a frame can poll.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread;

const CHUNK: usize = 64 << 10;
/// How far the thread may run ahead of the game.
const CHUNKS_AHEAD: usize = 1024;

/// An empty chunk is the end of the stream.
type Chunk = io::Result<Vec<u8>>;

/// Opens and reads a blocking stream on a new thread, for [`Transport::start`](super::Transport).
///
/// The stream that it returns never blocks. Dropping it ends the thread at its next read.
pub fn in_background<R: Read>(
    open: impl FnOnce() -> io::Result<R> + Send + 'static,
) -> io::Result<Box<dyn Read>> {
    let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
    thread::Builder::new().name("pack download".into()).spawn(move || {
        let end = open().and_then(|stream| forward(stream, &sender));
        // Nobody listens if the download was dropped.
        let _ = sender.send(end.map(|()| Vec::new()));
    })?;
    Ok(Box::new(Polled { chunks, current: Cursor::default(), ended: false }))
}

fn forward(mut stream: impl Read, sender: &SyncSender<Chunk>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK];
    loop {
        let count = match stream.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            // This is how a socket's timeout shows on Unix; passed on, it would mean "not yet".
            Err(error) if error.kind() == ErrorKind::WouldBlock => Err(ErrorKind::TimedOut)?,
            other => other?,
        };
        if count == 0 || sender.send(Ok(buffer[..count].to_vec())).is_err() {
            return Ok(());
        }
    }
}

struct Polled {
    chunks: Receiver<Chunk>,
    current: Cursor<Vec<u8>>,
    ended: bool,
}

impl Read for Polled {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.ended && self.current.position() == self.current.get_ref().len() as u64 {
            let chunk = self.chunks.try_recv().map_err(|error| match error {
                TryRecvError::Empty => io::Error::from(ErrorKind::WouldBlock),
                TryRecvError::Disconnected => io::Error::other("the download's thread has died"),
            })??;
            self.ended = chunk.is_empty();
            self.current = Cursor::new(chunk);
        }
        self.current.read(buffer)
    }
}

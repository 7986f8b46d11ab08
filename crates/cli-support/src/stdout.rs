use std::io::{self, BufWriter, ErrorKind, Write};

/// Buffered stdout. Once its reader has gone, as `head` does, the rest is dropped, so that the exit
/// status still tells how the command itself went.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(64 << 10, Stdout)
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(outcome: io::Result<T>, when_closed: T) -> io::Result<T> {
    outcome.or_else(|error| match error.kind() {
        ErrorKind::BrokenPipe => Ok(when_closed),
        kind => Err(io::Error::new(kind, format!("cannot write to stdout: {error}"))),
    })
}

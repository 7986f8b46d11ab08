//! Decoding the frames of one large file on several threads.

use std::io;
use std::num::NonZero;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use lysa_rpack::framed::{Error, File};
use zerocopy::FromZeros;

/// What a thread takes at a time: about a millisecond of work, far more than starting it costs.
const SPAN_LEN: usize = 1 << 20;

/// Asking reads several system files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// The whole of `file`. `read_at` fills a buffer from an offset, and always gets whole pieces.
pub(super) fn read(
    file: File<'_>,
    most_threads: usize,
    read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Sync,
) -> io::Result<Vec<u8>> {
    let len = usize::try_from(file.len()).unwrap_or(usize::MAX);
    let mut content = u8::new_vec_zeroed(len).map_err(|_| Error::OutOfMemory(file.len()))?;
    let threads = (len / SPAN_LEN).min(most_threads);
    if threads < 2 || *CORES < 2 {
        return read_at(0, &mut content).map(|()| content);
    }
    let spans = Mutex::new(spans(file, &mut content));
    let next = || spans.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).try_for_each(|(offset, span)| read_at(offset, span));
    thread::scope(|scope| {
        // Where no thread can start, this one does it all.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads.min(*CORES)).map_while(start).collect();
        work()?;
        let join = |helper: thread::ScopedJoinHandle<'_, _>| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        helpers.into_iter().try_for_each(join)
    })?;
    drop(spans);
    Ok(content)
}

/// Cuts `content` between the pieces of `file`, and gives each part with its offset.
fn spans<'a>(
    file: File<'a>,
    mut content: &'a mut [u8],
) -> impl Iterator<Item = (u64, &'a mut [u8])> {
    let (mut pieces, mut end) = (file.pieces(), 0);
    std::iter::from_fn(move || {
        let mut len = pieces.next()?.len as usize;
        while len < SPAN_LEN
            && let Some(piece) = pieces.next()
        {
            len += piece.len as usize;
        }
        let offset = end;
        end += len as u64;
        Some((offset, content.split_off_mut(..len)?))
    })
}

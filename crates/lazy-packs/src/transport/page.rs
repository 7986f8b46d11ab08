//! A build that a web page reaches, through the JavaScript module's `wasmImports`.

use std::io::{self, ErrorKind, Read};

use super::Transport;
use crate::PackInfo;

const NOT_YET: i32 = -1;
const NOT_FOUND: i32 = -2;
const MAX_MESSAGE: usize = 1024;

/// The four functions of `wasmImports`. Streams are numbered by the page.
#[expect(unsafe_code, reason = "WebAssembly reaches the page only through imported functions")]
mod imports {
    #[link(wasm_import_module = "lysa-packs")]
    unsafe extern "C" {
        fn open(name: *const u8, length: usize) -> u32;
        fn read(stream: u32, buffer: *mut u8, length: usize) -> i32;
        fn failure(stream: u32, buffer: *mut u8, length: usize) -> usize;
        pub safe fn close(stream: u32);
    }

    pub fn open_file(name: &str) -> u32 {
        // SAFETY: the page reads `length` bytes at the pointer, and keeps no view of them.
        unsafe { open(name.as_ptr(), name.len()) }
    }

    pub fn read_into(stream: u32, buffer: &mut [u8]) -> i32 {
        // SAFETY: the page writes at most `length` bytes at the pointer, before it returns.
        unsafe { read(stream, buffer.as_mut_ptr(), buffer.len()) }
    }

    pub fn failure_into(stream: u32, buffer: &mut [u8]) -> usize {
        // SAFETY: as for `read`.
        unsafe { failure(stream, buffer.as_mut_ptr(), buffer.len()) }
    }
}

/// Reaches the build of the page that runs this WebAssembly module, be it in separate files or
/// inside the page. The page supplies the imports `lysa-packs`, from [`JAVASCRIPT_MODULE`].
///
/// [`JAVASCRIPT_MODULE`]: crate::JAVASCRIPT_MODULE
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageTransport;

impl PageTransport {
    /// Nothing is read yet.
    pub fn new() -> Self {
        Self
    }
}

impl Transport for PageTransport {
    /// A page cannot block, so it has fetched these files before it starts the module.
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(PageStream(imports::open_file(file))))
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        self.open(&pack.file_name())
    }
}

struct PageStream(u32);

impl Read for PageStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let answer = imports::read_into(self.0, buffer);
        usize::try_from(answer).map_err(|_| match answer {
            NOT_YET => ErrorKind::WouldBlock.into(),
            NOT_FOUND => self.failure(ErrorKind::NotFound),
            _ => self.failure(ErrorKind::Other),
        })
    }
}

impl PageStream {
    fn failure(&self, kind: ErrorKind) -> io::Error {
        let mut message = vec![0; MAX_MESSAGE];
        let length = imports::failure_into(self.0, &mut message);
        message.truncate(length);
        io::Error::new(kind, String::from_utf8_lossy(&message))
    }
}

impl Drop for PageStream {
    fn drop(&mut self) {
        imports::close(self.0);
    }
}

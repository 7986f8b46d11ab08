//! How a failure reaches C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;

use lysa_assets_format::ParseError;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaStatus {
    /// It did what was asked.
    Ok = 0,
    /// A pointer is null, text is not UTF-8, or a number is out of range.
    InvalidArgument = 1,
    /// A buffer is too short. Nothing was written to it.
    ShortBuffer = 2,
    /// There is no such file, folder, pack, clip or node.
    NotFound = 3,
    /// A path breaks the rules: it must be relative, with `/` and without `..`.
    InvalidPath = 4,
    /// A file was wanted.
    IsADirectory = 5,
    /// A directory was wanted.
    NotADirectory = 6,
    /// The file is in a lazy pack that has not arrived.
    NotLoaded = 7,
    /// A pack, zip or model is damaged, or is something else.
    InvalidData = 8,
    /// The data needs a later release, or the call a feature that was left out.
    Unsupported = 9,
    /// The system or the network failed.
    Io = 10,
    /// A bug in the library was caught. Free the objects that the call could change.
    Panic = 11,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

pub(crate) struct Failure {
    status: LysaStatus,
    message: String,
}

impl Failure {
    pub fn new(status: LysaStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn within(self, place: impl Display) -> Self {
        Self::new(self.status, format_args!("{place}: {}", self.message))
    }
}

impl From<lysa_vfs::Error> for Failure {
    fn from(error: lysa_vfs::Error) -> Self {
        Self::new(status_of(&error), error)
    }
}

impl From<&lysa_lazy_packs::Error> for Failure {
    fn from(error: &lysa_lazy_packs::Error) -> Self {
        use lysa_lazy_packs::Error;
        let status = match error {
            Error::UnknownPack { .. } => LysaStatus::NotFound,
            Error::Fetch { cause, .. } | Error::Keep { cause, .. } => status_of_io(cause),
            Error::Mount { cause, .. } => status_of(cause),
            _ => LysaStatus::InvalidData,
        };
        Self::new(status, error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::new(status_of_io(&error), error)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        let is_later = error.kind() == lysa_assets_format::ErrorKind::UnsupportedVersion;
        Self::new(if is_later { LysaStatus::Unsupported } else { LysaStatus::InvalidData }, error)
    }
}

fn status_of(error: &lysa_vfs::Error) -> LysaStatus {
    use lysa_vfs::ErrorKind;
    match error.kind() {
        ErrorKind::NotFound => LysaStatus::NotFound,
        ErrorKind::InvalidPath => LysaStatus::InvalidPath,
        ErrorKind::IsADirectory => LysaStatus::IsADirectory,
        ErrorKind::NotADirectory => LysaStatus::NotADirectory,
        ErrorKind::NotLoaded => LysaStatus::NotLoaded,
        ErrorKind::InvalidData => LysaStatus::InvalidData,
        _ => LysaStatus::Io,
    }
}

fn status_of_io(error: &std::io::Error) -> LysaStatus {
    match error.kind() {
        std::io::ErrorKind::NotFound => LysaStatus::NotFound,
        std::io::ErrorKind::InvalidData => LysaStatus::InvalidData,
        _ => LysaStatus::Io,
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The body of every call that can fail.
pub(crate) fn guarded(work: impl FnOnce() -> Result) -> LysaStatus {
    let Failure { status, message } = match lysa_contain::contain(work) {
        Ok(Ok(())) => return LysaStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => Failure::new(LysaStatus::Panic, format_args!("a bug in lysa-capi: {panic}")),
    };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A C++ destructor may call us while its thread's storage is being torn down.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    status
}

/// The body of every call that frees.
pub(crate) fn release<T>(value: T) {
    _ = lysa_contain::contain(|| drop(value));
}

/// The message of this thread's last failure, or "". It lives until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.2.0". Structs keep their layout while its first two numbers do.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guarded(|| panic!("out\0of luck")), LysaStatus::Panic);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("a bug in lysa-capi: out\\0of luck"));
    }
}

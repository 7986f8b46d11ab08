//! What makes a name valid, and the errors for one that is not.

/// The deepest path that a zip may hold. Each folder's path is kept whole, so one long name of
/// one-letter folders would take a gigabyte.
pub const MAX_ZIP_LEVELS: usize = 128;

/// A name that breaks the rules of [`AssetPath`](crate::AssetPath).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not a valid asset path: {fault}", path.replace('\0', "\\0"))]
#[non_exhaustive]
pub struct PathError {
    /// The name as it was given.
    pub path: String,
    /// The rule that it breaks.
    pub fault: PathFault,
}

/// The ways in which a name can break the rules of [`AssetPath`](crate::AssetPath).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathFault {
    /// It starts with `/`.
    #[error("it is absolute, and must be relative")]
    Absolute,
    /// It starts like `C:`.
    #[error("it starts with a drive, and must be relative")]
    Drive,
    /// It starts like `https://`.
    #[error("it is a URI, and must be a relative path")]
    Uri,
    /// It holds `\`.
    #[error("it holds a backslash; separate folders with /")]
    Backslash,
    /// It has a `.` or `..` segment.
    #[error("it has a . or .. segment")]
    DotSegment,
    /// It holds `//` or ends in `/`.
    #[error("it has a doubled or trailing /")]
    EmptySegment,
    /// It holds a NUL.
    #[error("it holds a NUL")]
    Nul,
    /// Its `..` segments climb above the root.
    #[error("it leaves the asset root")]
    LeavesRoot,
}

#[inline]
pub(crate) fn without_scheme(name: &str) -> &str {
    name.strip_prefix("app://").unwrap_or(name)
}

/// Runs on every read, so the usual, clean name is accepted in one pass.
#[inline]
pub(super) fn find_fault(path: &str) -> Option<PathFault> {
    let bytes = path.as_bytes();
    let is_odd = |byte: u8| (byte == b'\\') | (byte == b':') | (byte == 0);
    let starts_oddly = |byte: u8| (byte == b'.') | (byte == b'/');
    // Without branches, so that the compiler checks many bytes at once.
    let pairs = bytes.iter().zip(bytes.get(1..)?);
    let is_suspect = pairs.fold(starts_oddly(bytes[0]) | is_odd(bytes[0]), |suspect, (&a, &b)| {
        suspect | is_odd(b) | ((a == b'/') & starts_oddly(b))
    });
    if is_suspect || path.ends_with('/') { diagnose(path) } else { None }
}

fn diagnose(path: &str) -> Option<PathFault> {
    find_start_fault(path).or_else(|| path.split('/').find_map(find_segment_fault))
}

pub(super) fn find_segment_fault(segment: &str) -> Option<PathFault> {
    match segment {
        "" => Some(PathFault::EmptySegment),
        "." | ".." => Some(PathFault::DotSegment),
        _ if segment.contains('\\') => Some(PathFault::Backslash),
        _ if segment.contains('\0') => Some(PathFault::Nul),
        _ => None,
    }
}

pub(super) fn find_start_fault(path: &str) -> Option<PathFault> {
    match path.as_bytes() {
        [b'/', ..] => Some(PathFault::Absolute),
        [drive, b':', ..] if drive.is_ascii_alphabetic() => Some(PathFault::Drive),
        // A bare scheme is refused too, or the paths under it would be URIs.
        _ => path.split('/').next()?.ends_with(':').then_some(PathFault::Uri),
    }
}

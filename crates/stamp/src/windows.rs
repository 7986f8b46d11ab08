//! A file's change time, which stable Rust does not give on Windows.

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FileBasicInfo, GetFileInformationByHandleEx,
};

/// Windows counts in ticks of 100 ns from 1601.
const TICKS_BEFORE_1970: u64 = 116_444_736_000_000_000;
const TICKS_PER_SECOND: u64 = 10_000_000;

/// Opens a file or a folder with no access, as `fs::metadata` does, which hinders no other program.
pub(super) fn open_to_look(path: &Path) -> io::Result<File> {
    File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// `None` on a file system that keeps none, such as FAT.
#[expect(unsafe_code, reason = "a call to the platform")]
pub(super) fn change_time(file: &File) -> Option<SystemTime> {
    let mut info = FILE_BASIC_INFO::default();
    let (place, len) = ((&raw mut info).cast(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: The handle is open, and `place` has the type and the length that this class fills.
    if unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, place, len) } == 0
    {
        return None;
    }
    let ticks = u64::try_from(info.ChangeTime).ok()?.checked_sub(TICKS_BEFORE_1970)?;
    let nanoseconds = (ticks % TICKS_PER_SECOND) as u32 * 100;
    UNIX_EPOCH.checked_add(Duration::new(ticks / TICKS_PER_SECOND, nanoseconds))
}

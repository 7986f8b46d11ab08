use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::path::Path;

use lysa_assets::*;

pub fn string(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().into()
}

pub fn c_path(path: impl AsRef<Path>) -> CString {
    CString::new(path.as_ref().to_str().unwrap()).unwrap()
}

pub fn array<'a, T>(start: *const T, count: usize) -> &'a [T] {
    assert_eq!(start.is_null(), count == 0);
    assert!(start.is_aligned());
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

#[track_caller]
pub fn ok(status: LysaStatus) {
    assert_eq!(status, LysaStatus::Ok, "{}", string(lysa_last_error()));
}

#[track_caller]
pub fn refused(status: LysaStatus, expected: LysaStatus, cause: &str) {
    let message = string(lysa_last_error());
    assert!(status == expected && message.contains(cause), "{status:?}: {message}");
}

/// What a call that must succeed writes to its last argument.
#[track_caller]
pub fn made<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> LysaStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    unsafe { out.assume_init() }
}

/// A place for the result of a call that must fail.
pub fn unused<T>() -> MaybeUninit<T> {
    MaybeUninit::uninit()
}

pub fn new_vfs() -> Box<LysaVfs> {
    made(|out| lysa_vfs_new(out)).unwrap()
}

pub fn vfs_of(files: &[(&CStr, &[u8])]) -> Box<LysaVfs> {
    let files = Vec::from_iter(files.iter().map(|(path, data)| LysaMemoryFile {
        path: path.as_ptr(),
        data: data.as_ptr().cast(),
        size: data.len(),
    }));
    let (mut vfs, name) = (new_vfs(), c"memory".as_ptr());
    ok(unsafe { lysa_vfs_mount_files(Some(&mut vfs), name, files.as_ptr(), files.len()) });
    vfs
}

#[track_caller]
pub fn read(vfs: &LysaVfs, path: &CStr) -> Vec<u8> {
    let mut bytes = made(|out| unsafe { lysa_vfs_read(Some(vfs), path.as_ptr(), out) });
    let copy = array(bytes.data, bytes.size).to_vec();
    lysa_bytes_free(Some(&mut bytes));
    assert!(bytes.data.is_null());
    copy
}

pub fn failed_read(vfs: &LysaVfs, path: &CStr) -> LysaStatus {
    unsafe { lysa_vfs_read(Some(vfs), path.as_ptr(), Some(&mut unused())) }
}

#[track_caller]
pub fn model_of(file: &[u8]) -> LysaModel {
    made(|out| unsafe { lysa_model_from_bytes(file.as_ptr().cast(), file.len(), out) })
}

pub fn pose_of(model: &LysaModel) -> Box<LysaPose> {
    made(|out| lysa_pose_new(Some(model), out)).unwrap()
}

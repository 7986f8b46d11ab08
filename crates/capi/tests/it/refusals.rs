use std::ptr::{null, null_mut};

use lysa_assets::*;

use crate::sample::flag;
use crate::support::*;

/// Makes each call once for each `valid => null` argument, with that one null.
macro_rules! each_null {
    ($($function:ident $arguments:tt;)*) => {$(each_null!(@call $function [] $arguments);)*};
    (@call $function:ident [$($before:expr,)*] ()) => {};
    (@call $function:ident [$($before:expr,)*]
     ($valid:expr $(=> $null:expr)? $(, $after:expr $(=> $later:expr)?)*)) => {
        each_null!(@refuse $function [$($before,)*] [$($null)?] [$($after,)*]);
        each_null!(@call $function [$($before,)* $valid,] ($($after $(=> $later)?),*));
    };
    (@refuse $function:ident [$($before:expr,)*] [] [$($after:expr,)*]) => {};
    (@refuse $function:ident [$($before:expr,)*] [$null:expr] [$($after:expr,)*]) => {
        refused($function($($before,)* $null, $($after,)*), LysaStatus::InvalidArgument, "is null");
    };
}

#[test]
fn every_null_argument_is_refused() {
    let (folder, file) = (tempfile::tempdir().unwrap(), flag());
    let pack = lysa_rpack::to_vec(&[("a", "1")], lysa_rpack::Layout::Checked).unwrap();
    std::fs::write(folder.path().join("game.rpack"), pack).unwrap();
    let (mut vfs, model, a) = (vfs_of(&[(c"a", &file)]), model_of(&file), c"a".as_ptr());
    let (mut pose, other) = (pose_of(&model), pose_of(&model));
    let mut stream = made(|out| unsafe { lysa_vfs_open(Some(&vfs), a, out) }).unwrap();
    let mut packs = made(|out| unsafe { lysa_packs_open(c_path(&folder).as_ptr(), out) }).unwrap();
    let (mut buffer, image) = ([LysaMatrix::default(); 3], &array(model.images, 1)[0]);
    let (room, data, from) = (buffer.as_mut_ptr(), file.as_ptr().cast(), new_vfs());
    let entry = |path, data| LysaMemoryFile { path, data, size: 1 };

    unsafe {
        each_null! {
            lysa_vfs_new(Some(&mut unused()) => None);
            lysa_vfs_mount(Some(&mut vfs) => None, a => null());
            lysa_vfs_mount_optional(Some(&mut vfs) => None, a => null());
            lysa_vfs_mount_mapped(Some(&mut vfs) => None, a => null());
            lysa_vfs_mount_bytes(Some(&mut vfs) => None, a => null(), data => null(), 1);
            lysa_vfs_mount_embedded(Some(&mut vfs) => None, a => null(), data => null(), 1);
            lysa_vfs_mount_files(Some(&mut vfs) => None, a => null(), &entry(a, data) => null(), 1);
            lysa_vfs_mount_files(Some(&mut vfs), a, () => &entry(null(), data), 1);
            lysa_vfs_mount_files(Some(&mut vfs), a, () => &entry(a, null()), 1);
            lysa_vfs_mount_from(&mut *vfs => null_mut(), &*from => null(), a => null());
            lysa_vfs_mount_packs(Some(&mut vfs) => None, Some(&packs) => None);
            lysa_vfs_read(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_vfs_exists(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_vfs_stat(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_vfs_list(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_vfs_walk(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_vfs_open(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_stream_read(Some(&mut stream) => None, room.cast() => null_mut(), 1, Some(&mut unused()) => None);
            lysa_stream_seek(Some(&mut stream) => None, 0);
            lysa_stream_position(Some(&stream) => None, Some(&mut unused()) => None);
            lysa_stream_size(Some(&stream) => None, Some(&mut unused()) => None);
            lysa_packs_open(a => null(), Some(&mut unused()) => None);
            lysa_packs_open_url(a => null(), null(), Some(&mut unused()) => None);
            lysa_packs_request(Some(&mut packs) => None, a => null());
            lysa_packs_update(Some(&mut packs) => None);
            lysa_packs_progress(Some(&packs) => None, a => null(), Some(&mut unused()) => None);
            lysa_model_open(Some(&vfs) => None, a => null(), Some(&mut unused()) => None);
            lysa_model_from_bytes(data => null(), 1, Some(&mut unused()) => None);
            lysa_model_find_clip(Some(&model) => None, a => null(), Some(&mut unused()) => None);
            lysa_model_find_node(Some(&model) => None, a => null(), Some(&mut unused()) => None);
            lysa_image_decode(Some(image) => None, 0, room.cast() => null_mut(), 128);
            lysa_pose_new(Some(&model) => None, Some(&mut unused()) => None);
            lysa_pose_reset(Some(&mut pose) => None);
            lysa_pose_play(Some(&mut pose) => None, 0, 0.0);
            lysa_pose_blend(Some(&mut pose) => None, 0, 0.0, 1.0);
            lysa_pose_mix(&mut *pose => null_mut(), &*other => null(), 1.0);
            lysa_pose_local_matrices(Some(&pose) => None, room => null_mut(), 3);
            lysa_pose_world_matrices(Some(&mut pose) => None, room => null_mut(), 3);
            lysa_pose_joint_matrices(Some(&mut pose) => None, 0, room => null_mut(), 3);
            lysa_pose_morph_weights(Some(&pose) => None, 0, room.cast() => null_mut(), 2);
        }
    }
}

#[test]
fn what_a_failed_call_leaves_can_be_freed_but_not_used() {
    let mut model = unused::<LysaModel>();
    unsafe { model.as_mut_ptr().write_bytes(0xaa, 1) };
    let status = unsafe { lysa_model_open(None, c"a".as_ptr(), Some(&mut model)) };
    refused(status, LysaStatus::InvalidArgument, "vfs is null");
    let model = unsafe { model.assume_init_mut() };
    assert!(model.nodes.is_null() && model.node_count == 0);
    refused(
        lysa_pose_new(Some(model), Some(&mut unused())),
        LysaStatus::InvalidArgument,
        "not open",
    );
    lysa_model_free(Some(model));
    lysa_model_free(None);
    lysa_vfs_free(None);
}

#[test]
fn a_size_that_no_buffer_has_is_refused() {
    let status =
        unsafe { lysa_model_from_bytes(c"a".as_ptr().cast(), usize::MAX, Some(&mut unused())) };
    refused(status, LysaStatus::InvalidArgument, "cannot hold");
}

use lysa_assets::*;

use crate::sample::flag;
use crate::support::*;

const SLIDE: u32 = 0;
const TURN: u32 = 1;
const BILLOW: u32 = 2;

#[track_caller]
fn assert_tip_at(pose: &mut LysaPose, expected: [f32; 2]) {
    let mut world = [LysaMatrix::default(); 3];
    ok(unsafe { lysa_pose_world_matrices(Some(pose), world.as_mut_ptr(), 3) });
    let [x, y] = [world[2].m[12], world[2].m[13]];
    assert!((x - expected[0]).hypot(y - expected[1]) < 1e-5, "{x} {y}");
}

#[test]
fn clips_play_blend_and_mix_after_the_model_is_freed() {
    let mut model = model_of(&flag());
    assert_eq!(
        made(|out| unsafe { lysa_model_find_clip(Some(&model), c"turn".as_ptr(), out) }),
        TURN
    );
    let (mut pose, mut turned) = (pose_of(&model), pose_of(&model));
    lysa_model_free(Some(&mut model));
    lysa_model_free(Some(&mut model));

    assert_tip_at(&mut pose, [0.0, 3.0]);
    ok(lysa_pose_play(Some(&mut pose), SLIDE, 1.0));
    assert_tip_at(&mut pose, [4.0, 3.0]);
    ok(lysa_pose_play(Some(&mut turned), TURN, f32::NAN));
    ok(unsafe { lysa_pose_mix(&mut *pose, &*turned, 0.5) });
    assert_tip_at(&mut pose, [-1.0, 0.0]);
    let same = &raw mut *pose;
    ok(unsafe { lysa_pose_mix(same, same, 0.5) });
    ok(lysa_pose_reset(Some(&mut pose)));
    ok(lysa_pose_blend(Some(&mut pose), SLIDE, 9.0, 0.25));
    assert_tip_at(&mut pose, [2.0, 3.0]);
    lysa_pose_free(Some(pose));
}

#[test]
fn a_frame_gives_joints_and_weights_without_allocating() {
    let model = model_of(&flag());
    let (mut pose, other) = (pose_of(&model), pose_of(&model));
    let (mut joints, mut local) = ([LysaMatrix::default(); 2], [LysaMatrix::default(); 3]);
    let mut weights = [0.0; 2];
    let allocations = allocation_counter::measure(|| unsafe {
        ok(lysa_pose_reset(Some(&mut pose)));
        ok(lysa_pose_mix(&mut *pose, &*other, 0.5));
        ok(lysa_pose_play(Some(&mut pose), SLIDE, 0.5));
        ok(lysa_pose_play(Some(&mut pose), BILLOW, 0.5));
        ok(lysa_pose_joint_matrices(Some(&mut pose), 0, joints.as_mut_ptr(), 2));
        ok(lysa_pose_local_matrices(Some(&pose), local.as_mut_ptr(), 3));
        ok(lysa_pose_morph_weights(Some(&pose), 0, weights.as_mut_ptr(), 2));
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(joints.map(|joint| [joint.m[12], joint.m[13]]), [[2.0, 0.0]; 2]);
    assert_eq!(local.map(|node| [node.m[12], node.m[13]]), [[0.0, 0.0], [2.0, 0.0], [0.0, 3.0]]);
    assert_eq!(weights, [0.25, 0.75]);
}

#[test]
fn short_buffers_and_wrong_numbers_are_refused() {
    use LysaStatus::{InvalidArgument, NotFound, ShortBuffer};
    let model = model_of(&flag());
    let (mut pose, stranger) = (pose_of(&model), pose_of(&model_of(&flag())));
    let mut untouched = [LysaMatrix { m: [7.0; 16] }; 3];
    let room = untouched.as_mut_ptr();
    unsafe {
        refused(lysa_pose_world_matrices(Some(&mut pose), room, 2), ShortBuffer, "for 3");
        refused(lysa_pose_local_matrices(Some(&pose), room, 2), ShortBuffer, "for 3");
        refused(lysa_pose_joint_matrices(Some(&mut pose), 0, room, 1), ShortBuffer, "for 2");
        refused(lysa_pose_morph_weights(Some(&pose), 0, room.cast(), 1), ShortBuffer, "for 2");
        refused(
            lysa_pose_joint_matrices(Some(&mut pose), LYSA_NONE, room, 3),
            InvalidArgument,
            "no skin",
        );
        refused(
            lysa_pose_morph_weights(Some(&pose), 3, room.cast(), 2),
            InvalidArgument,
            "no node 3",
        );
        refused(
            lysa_pose_local_matrices(Some(&pose), room.byte_add(1), 2),
            InvalidArgument,
            "misaligned",
        );
        refused(lysa_pose_mix(&mut *pose, &*stranger, 0.5), InvalidArgument, "different models");
        refused(
            lysa_model_find_clip(Some(&model), c"run".as_ptr(), Some(&mut unused())),
            NotFound,
            "run",
        );
    }
    refused(lysa_pose_play(Some(&mut pose), 3, 0.0), InvalidArgument, "no clip 3");
    for share in [-0.1, 1.1, f32::NAN] {
        refused(lysa_pose_blend(Some(&mut pose), SLIDE, 0.0, share), InvalidArgument, "share");
    }
    assert!(untouched.iter().all(|matrix| matrix.m == [7.0; 16]));
}

//! Sampling and blending clips.

use std::mem::MaybeUninit;
use std::sync::Arc;

use lysa_assets_format::Matrix;
use lysa_assets_format::scene::{Pose, SceneGraph};

use super::open::LysaModel;
use super::values::LysaMatrix;
use crate::arguments::{cleared, element, invalid, output, required};
use crate::status::{LysaStatus, Result, guarded, release};

self_cell::self_cell!(
    struct OwnedPose {
        owner: Arc<SceneGraph>,
        #[covariant]
        dependent: Pose,
    }
);

/// Where every node of a model is at one moment, and how its mesh is morphed. Make one for each
/// animated copy and keep it: no call on it allocates, unless it fails.
pub struct LysaPose {
    pose: OwnedPose,
    world: Vec<Matrix>,
    is_world_current: bool,
}

impl LysaPose {
    fn change(&mut self, change: impl FnOnce(&SceneGraph, &mut Pose<'_>) -> Result) -> Result {
        self.is_world_current = false;
        self.pose.with_dependent_mut(|graph, pose| change(graph, pose))
    }

    fn placed(&mut self) -> (&SceneGraph, &[Matrix]) {
        if !std::mem::replace(&mut self.is_world_current, true) {
            self.pose.borrow_dependent().write_world_matrices(&mut self.world);
        }
        (self.pose.borrow_owner(), &self.world)
    }
}

/// Makes a pose with every node at rest.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_pose_new(
    model: Option<&LysaModel>,
    pose: Option<&mut MaybeUninit<Option<Box<LysaPose>>>>,
) -> LysaStatus {
    guarded(|| {
        let out = cleared("pose", pose)?;
        let pose = OwnedPose::new(required("model", model)?.graph()?.clone(), |graph| graph.pose());
        let world = pose.borrow_dependent().world_matrices();
        *out = Some(LysaPose { pose, world, is_world_current: true }.into());
        Ok(())
    })
}

/// Frees a pose.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_pose_free(pose: Option<Box<LysaPose>>) {
    release(pose);
}

/// Puts every node back at rest.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_pose_reset(pose: Option<&mut LysaPose>) -> LysaStatus {
    guarded(|| {
        required("pose", pose)?.change(|_, pose| {
            pose.reset();
            Ok(())
        })
    })
}

/// Moves what a clip animates to where it is at `seconds`. Everything else stays, so several clips
/// can play together. Its first and last keys hold: to loop, pass `fmodf(seconds, duration)`.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_pose_play(
    pose: Option<&mut LysaPose>,
    clip: u32,
    seconds: f32,
) -> LysaStatus {
    lysa_pose_blend(pose, clip, seconds, 1.0)
}

/// Like `lysa_pose_play`, but going only `share` of the way there, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_pose_blend(
    pose: Option<&mut LysaPose>,
    clip: u32,
    seconds: f32,
    share: f32,
) -> LysaStatus {
    guarded(|| {
        required("pose", pose)?.change(|graph, pose| {
            // NaN is what looping a clip of one key gives, and any time shows that key.
            let seconds = if seconds.is_nan() { 0.0 } else { seconds };
            pose.blend(element("clip", graph.animations(), clip)?, seconds, checked(share)?);
            Ok(())
        })
    })
}

/// Moves everything `share` of the way, from 0 to 1, to another pose of the same model. This fades
/// from one clip to another even where they animate different nodes.
///
/// # Safety
///
/// `pose` and `other` are poses, which may be the same one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_pose_mix(
    pose: *mut LysaPose,
    other: *const LysaPose,
    share: f32,
) -> LysaStatus {
    guarded(|| {
        let share = checked(share)?;
        if !pose.is_null() && std::ptr::eq(pose, other) {
            return Ok(());
        }
        // SAFETY: The caller's promise, and they differ.
        let (pose, other) = unsafe { (pose.as_mut(), other.as_ref()) };
        let (pose, other) = (required("pose", pose)?, &required("other", other)?.pose);
        if !Arc::ptr_eq(pose.pose.borrow_owner(), other.borrow_owner()) {
            return Err(invalid("the two poses are of different models"));
        }
        pose.change(|_, pose| {
            pose.mix(other.borrow_dependent(), share);
            Ok(())
        })
    })
}

/// Writes each node's transform, relative to its parent: the model's `node_count` matrices.
///
/// # Safety
///
/// `matrices` has room for `capacity` matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_pose_local_matrices(
    pose: Option<&LysaPose>,
    matrices: *mut LysaMatrix,
    capacity: usize,
) -> LysaStatus {
    guarded(|| {
        let LysaPose { pose, world, .. } = required("pose", pose)?;
        let local = (0..world.len()).map(|node| pose.borrow_dependent().local_matrix(node));
        // SAFETY: The caller's promise.
        unsafe { write(local, matrices, capacity) }
    })
}

/// Writes each node's transform, relative to the scene: the model's `node_count` matrices.
///
/// # Safety
///
/// `matrices` has room for `capacity` matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_pose_world_matrices(
    pose: Option<&mut LysaPose>,
    matrices: *mut LysaMatrix,
    capacity: usize,
) -> LysaStatus {
    guarded(|| {
        let (_, world) = required("pose", pose)?.placed();
        // SAFETY: The caller's promise.
        unsafe { write(world.iter().copied(), matrices, capacity) }
    })
}

/// Writes, for each joint of a skin, the matrix that takes a vertex from its mesh into the scene:
/// the skin's `joint_count` matrices.
///
/// # Safety
///
/// `matrices` has room for `capacity` matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_pose_joint_matrices(
    pose: Option<&mut LysaPose>,
    skin: u32,
    matrices: *mut LysaMatrix,
    capacity: usize,
) -> LysaStatus {
    guarded(|| {
        let (graph, world) = required("pose", pose)?.placed();
        let joints = element("skin", graph.skins(), skin)?.joint_matrices(world);
        // SAFETY: The caller's promise.
        unsafe { write(joints, matrices, capacity) }
    })
}

/// Writes the weight of each morph target of a node's mesh: the node's `weight_count` floats.
///
/// # Safety
///
/// `weights` has room for `capacity` floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_pose_morph_weights(
    pose: Option<&LysaPose>,
    node: u32,
    weights: *mut f32,
    capacity: usize,
) -> LysaStatus {
    guarded(|| {
        let pose = &required("pose", pose)?.pose;
        element("node", pose.borrow_owner().nodes(), node)?;
        let found = pose.borrow_dependent().morph_weights(node as usize);
        // SAFETY: The caller's promise.
        unsafe { output("weights", weights, capacity, found.len()) }?.copy_from_slice(found);
        Ok(())
    })
}

/// # Safety
///
/// `out` is null, or has room for `capacity` matrices.
unsafe fn write(
    matrices: impl ExactSizeIterator<Item = Matrix>,
    out: *mut LysaMatrix,
    capacity: usize,
) -> Result {
    // SAFETY: The caller's promise.
    let out = unsafe { output("matrices", out, capacity, matrices.len()) }?;
    out.iter_mut().zip(matrices).for_each(|(out, matrix)| *out = matrix.into());
    Ok(())
}

fn checked(share: f32) -> Result<f32> {
    let outside = || invalid(format_args!("the share {share} is not from 0 to 1"));
    (0.0..=1.0).contains(&share).then_some(share).ok_or_else(outside)
}

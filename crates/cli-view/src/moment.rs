//! A model at one time: where everything is, and which surfaces show.

use glam::{Mat4, Vec3};
use lysa_assets_gpu::format::Matrix;
use lysa_assets_gpu::format::scene::{Animation, Pose, SceneGraph};

use crate::extents::SurfaceExtents;

pub struct Moment<'graph> {
    pub pose: Pose<'graph>,
    /// Each node's world matrix, and then the joint matrices of each skin.
    pub matrices: Vec<Matrix>,
    pub shown: Vec<Shown>,
    /// All that is shown lies between these.
    pub points: Vec<Vec3>,
}

/// One surface of one visible node.
pub struct Shown {
    pub node: usize,
    pub mesh: usize,
    pub surface: usize,
    pub skinned: bool,
    /// The node's matrix or, if it is skinned, the first of its joints'.
    pub matrix: usize,
    pub mirrored: bool,
    pub centre: Vec3,
}

impl<'graph> Moment<'graph> {
    pub fn new(
        graph: &'graph SceneGraph,
        extents: &[Vec<SurfaceExtents>],
        clips: &[&Animation],
        time: f32,
    ) -> Self {
        let mut pose = graph.pose();
        clips.iter().for_each(|clip| _ = pose.play(clip, time));
        let world = pose.world_matrices();
        let (mut matrices, mut first_joints) = (world.clone(), Vec::new());
        for skin in graph.skins() {
            first_joints.push(matrices.len());
            matrices.extend(skin.joint_matrices(&world));
        }

        let mut moment = Self { pose, matrices, shown: Vec::new(), points: Vec::new() };
        for (index, node) in graph.nodes().iter().enumerate().filter(|(_, node)| node.visible) {
            let Some(mesh) = node.mesh else { continue };
            for (surface, extents) in extents[mesh].iter().enumerate() {
                let skin = node.skin.filter(|_| extents.has_joints());
                moment.show([index, mesh, surface], skin.map(|skin| first_joints[skin]), extents);
            }
        }
        moment
    }

    pub fn matrix(&self, index: usize) -> Mat4 {
        Mat4::from_cols_array_2d(&self.matrices[index])
    }

    fn show(
        &mut self,
        [node, mesh, surface]: [usize; 3],
        joints: Option<usize>,
        extents: &SurfaceExtents,
    ) {
        let (skinned, matrix) = (joints.is_some(), joints.unwrap_or(node));
        let (first, mut mirrored) = (self.points.len(), false);
        for (joint, corners) in extents.boxes(skinned, self.pose.morph_weights(node)) {
            let world = self.matrix(matrix + joint);
            mirrored = world.determinant() < 0.0;
            let corners = corners.into_iter().map(|corner| world.transform_point3(corner));
            self.points.extend(corners.filter(|corner| corner.is_finite()));
        }
        let own = &self.points[first..];
        let centre = own.iter().sum::<Vec3>() / own.len().max(1) as f32;
        self.shown.push(Shown { node, mesh, surface, skinned, matrix, mirrored, centre });
    }
}

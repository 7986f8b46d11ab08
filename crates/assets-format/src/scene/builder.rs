use alloc::vec::Vec;

use super::animation::Animation;
use super::graph::{SceneGraph, SceneNode};

/// Makes an engine's own nodes for [`SceneGraph::build`].
///
/// ```
/// use lysa_assets_format::scene::{Animation, SceneGraph, SceneNode, TreeBuilder};
///
/// struct Entity {
///     label: String,
///     children: Vec<Entity>,
/// }
///
/// struct Spawner;
///
/// impl TreeBuilder for Spawner {
///     type Node = Entity;
///
///     fn node(&mut self, _: Option<usize>, node: &SceneNode) -> Entity {
///         Entity { label: node.name.clone(), children: Vec::new() }
///     }
///     fn mesh_node(&mut self, _: usize, node: &SceneNode, mesh: usize) -> Entity {
///         Entity { label: format!("{} showing mesh {mesh}", node.name), children: Vec::new() }
///     }
///     fn animation_player(&mut self, library: &[Animation]) -> Entity {
///         Entity { label: format!("{} clips", library.len()), children: Vec::new() }
///     }
///     fn attach(&mut self, parent: &mut Entity, child: Entity) {
///         parent.children.push(child);
///     }
/// }
///
/// # let graph = SceneGraph::default();
/// let root = graph.build(&mut Spawner);
/// assert_eq!(root.children.len(), graph.roots().len());
/// ```
pub trait TreeBuilder {
    /// The engine's node, or a handle to one.
    type Node;

    /// Makes a node without a mesh. `index` is `None` for the synthetic root.
    fn node(&mut self, index: Option<usize>, node: &SceneNode) -> Self::Node;

    /// Makes a node that shows the mesh with index `mesh`.
    fn mesh_node(&mut self, index: usize, node: &SceneNode, mesh: usize) -> Self::Node;

    /// Makes the player, once all nodes exist, and only if there are clips. Their channels name
    /// nodes by the indices given above.
    fn animation_player(&mut self, library: &[Animation]) -> Self::Node;

    /// Makes `child`, whose own children are all attached, the next child of `parent`.
    fn attach(&mut self, parent: &mut Self::Node, child: Self::Node);
}

impl SceneGraph {
    /// Builds the whole tree under a synthetic, nameless root, and returns that root. If there are
    /// clips, its last child is an animation player. Nothing recurses, so any depth will do.
    pub fn build<B: TreeBuilder>(&self, builder: &mut B) -> B::Node {
        let synthetic = SceneNode::group(self.roots());
        let mut root = builder.node(None, &synthetic);
        let mut built: Vec<_> = (self.nodes().iter().enumerate())
            .map(|(index, node)| match node.mesh {
                Some(mesh) => Some(builder.mesh_node(index, node, mesh)),
                None => Some(builder.node(Some(index), node)),
            })
            .collect();

        let mut adopt = |parent: &mut B::Node, node: &SceneNode, built: &mut [Option<B::Node>]| {
            for child in node.children.iter().filter_map(|&child| built[child].take()) {
                builder.attach(parent, child);
            }
        };
        for &index in self.order.iter().rev() {
            if let Some(mut parent) = built[index].take() {
                adopt(&mut parent, &self.nodes()[index], &mut built);
                built[index] = Some(parent);
            }
        }
        adopt(&mut root, &synthetic, &mut built);

        if !self.animations().is_empty() {
            let player = builder.animation_player(self.animations());
            builder.attach(&mut root, player);
        }
        root
    }
}

//! What each node is in Bevy's terms, given its ancestors.

use std::collections::HashSet;

use bevy::animation::AnimationTargetId;
use bevy::prelude::*;
use lysa_assets_format::ParseError;
use lysa_assets_format::keys::Rest;
use lysa_assets_format::model::{self, List, Model, Trs};

use super::named::text;

pub struct Tree<'a> {
    pub nodes: Vec<TreeNode<'a>>,
    /// Depth first: each node after its parent, and siblings in the file's order.
    pub order: Vec<usize>,
}

pub struct TreeNode<'a> {
    pub source: model::Node<'a>,
    pub name: String,
    pub transform: Transform,
    pub weights: Vec<f32>,
    pub parent: Option<usize>,
    pub root: usize,
    /// Whether its triangles wind the other way round in the scene.
    pub mirrored: bool,
    /// Every node under a root has one if a clip changes any of them.
    pub target: Option<AnimationTargetId>,
}

impl<'a> Tree<'a> {
    /// Also checks the model's indices and joints, and that its nodes form a forest.
    pub fn new(model: &Model<'a>, animated: &[usize]) -> Result<Self, ParseError> {
        // The clips are decoded straight into Bevy's curves instead.
        let graph = Model { clips: List::default(), ..model.clone() }.graph()?;
        let nodes = model.nodes.iter().zip(graph.nodes()).enumerate();
        let nodes = nodes.map(|(index, (source, placed))| TreeNode {
            name: text(source.name).unwrap_or_else(|| format!("GltfNode{index}")),
            transform: transform_of(&source),
            source,
            weights: placed.weights.clone(),
            parent: placed.parent,
            root: index,
            mirrored: false,
            target: None,
        });
        let mut tree = Self { nodes: nodes.collect(), order: Vec::new() };
        let mut pending: Vec<usize> = graph.roots().iter().rev().copied().collect();
        while let Some(index) = pending.pop() {
            let parent = tree.nodes[index].parent.map(|parent| &tree.nodes[parent]);
            let (root, mirrored) = parent.map_or((index, false), |p| (p.root, p.mirrored));
            let node = &mut tree.nodes[index];
            let flips = node.transform.scale.is_negative_bitmask().count_ones() % 2 == 1;
            (node.root, node.mirrored) = (root, mirrored != flips);
            tree.order.push(index);
            pending.extend(graph.nodes()[index].children.iter().rev());
        }
        tree.name_targets(animated);
        Ok(tree)
    }

    /// A target is the hash of a path of names, so that a clip plays on any scene with those names.
    fn name_targets(&mut self, animated: &[usize]) {
        let roots: HashSet<usize> = animated.iter().map(|&node| self.nodes[node].root).collect();
        let (mut path, mut taken) = (Vec::<(usize, String)>::new(), HashSet::new());
        for &index in &self.order {
            let node = &mut self.nodes[index];
            if !roots.contains(&node.root) {
                continue;
            }
            while path.pop_if(|(last, _)| Some(*last) != node.parent).is_some() {}
            // Siblings of one name would otherwise move as one.
            let is_first = taken.insert((node.parent, node.name.clone()));
            let step = if is_first { node.name.clone() } else { format!("{}#{index}", node.name) };
            path.push((index, step));
            node.target = Some(path.iter().map(|(_, step)| step).collect());
        }
    }
}

fn transform_of(node: &model::Node<'_>) -> Transform {
    let Trs { translation, rotation, scale } = node.trs.unwrap_or_else(|| {
        let rest = Rest::of(&node.transform);
        Trs { translation: rest.translation(), rotation: rest.rotation(), scale: rest.scale() }
    });
    let rotation = Quat::from_array(rotation);
    Transform { translation: translation.into(), rotation, scale: scale.into() }
}

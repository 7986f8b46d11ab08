//! Builds an engine's own node tree from an `.assets` file, and plays the first clip on it.
//!
//! Usage: `cargo run --example tree -- FILE.assets [SECONDS]`

use std::error::Error;

use lysa_assets_format::scene::{Animation, SceneNode, TreeBuilder};
use lysa_assets_format::{AssetsPack, IDENTITY, Matrix};

/// An engine that keeps its entities in one list.
#[derive(Default)]
struct World {
    entities: Vec<Entity>,
}

struct Entity {
    label: String,
    /// The file's node that it stands for, which is how a pose finds it.
    node: Option<usize>,
    transform: Matrix,
    children: Vec<usize>,
}

impl World {
    fn spawn(&mut self, label: String, node: Option<usize>, transform: Matrix) -> usize {
        self.entities.push(Entity { label, node, transform, children: Vec::new() });
        self.entities.len() - 1
    }

    fn print(&self, root: usize) {
        let mut stack = vec![(root, 0)];
        while let Some((entity, indent)) = stack.pop() {
            let Entity { label, transform, children, .. } = &self.entities[entity];
            println!("{}{label} at {:.2?}", " ".repeat(indent), &transform[3][..3]);
            stack.extend(children.iter().rev().map(|&child| (child, indent + 2)));
        }
    }
}

impl TreeBuilder for World {
    type Node = usize;

    fn node(&mut self, index: Option<usize>, node: &SceneNode) -> usize {
        self.spawn(format!("{:?}", node.name), index, node.transform)
    }

    fn mesh_node(&mut self, index: usize, node: &SceneNode, mesh: usize) -> usize {
        self.spawn(format!("{:?} showing mesh {mesh}", node.name), Some(index), node.transform)
    }

    fn animation_player(&mut self, library: &[Animation]) -> usize {
        let names: Vec<_> = library.iter().map(Animation::name).collect();
        self.spawn(format!("a player of {names:?}"), None, IDENTITY)
    }

    fn attach(&mut self, parent: &mut usize, child: usize) {
        self.entities[*parent].children.push(child);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = std::fs::read(arguments.next().ok_or("usage: tree FILE.assets [SECONDS]")?)?;
    let seconds = arguments.next().map_or(Ok(0.0), |text| text.parse())?;

    let graph = AssetsPack::parse(&file)?.index()?.into_graph();
    let mut world = World::default();
    let root = graph.build(&mut world);
    if let Some(clip) = graph.animations().first() {
        let local = graph.pose().play(clip, seconds).local_matrices();
        for entity in &mut world.entities {
            entity.transform = entity.node.map_or(entity.transform, |node| local[node]);
        }
    }
    world.print(root);
    Ok(())
}

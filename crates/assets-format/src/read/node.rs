use super::records::Context;
use super::sections::NodeFields;
use crate::Matrix;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{U32, Vector};

/// A node of the scene. Those that are nobody's child are the roots.
#[derive(Clone, Copy, Debug)]
pub struct Node<'data> {
    name: &'data str,
    mesh: Option<usize>,
    transform: &'data [Vector; 4],
    children: &'data [U32],
}

impl<'data> Node<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let NodeFields { name, mesh, transform, children } = context.node_layout.take(cursor)?;
        let name = at.name(name)?;
        let mesh = at.optional(mesh, context.header.mesh_count, "its mesh does not exist")?;
        for &child in children {
            at.reference(child, context.header.node_count, "one of its children does not exist")?;
        }
        Ok(Self { name, mesh, transform, children })
    }

    /// Its name.
    pub fn name(&self) -> &'data str {
        self.name
    }

    /// The index of the mesh that it shows. Nodes may share one.
    pub fn mesh(&self) -> Option<usize> {
        self.mesh
    }

    /// Its transform, relative to its parent.
    pub fn transform(&self) -> Matrix {
        self.transform.map(|column| column.xyzw())
    }

    /// The indices of its children.
    pub fn children(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<'data> {
        self.children.iter().map(|child| child.get() as usize)
    }
}

use super::cursor::Cursor;
use super::{AssetsPack, Result};
use crate::Matrix;
use crate::raw::{self, U32, Vector};

#[derive(Clone, Copy)]
pub(super) enum NodeLayout {
    Narrow,
    Wide,
}

/// The fields that both layouts have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fields<'data> {
    name: &'data raw::Name,
    mesh: U32,
    transform: &'data [Vector; 4],
    children: &'data [U32],
}

impl NodeLayout {
    pub fn take<'data>(self, cursor: &mut Cursor<'data>) -> Result<Fields<'data>> {
        let (name, mesh, transform, child_count) = match self {
            Self::Narrow => {
                let node: &raw::Node = cursor.take()?;
                (&node.name, node.mesh, &node.transform, node.child_count)
            }
            Self::Wide => {
                let node: &raw::WideNode = cursor.take()?;
                (&node.name, node.mesh, &node.transform, node.child_count)
            }
        };
        Ok(Fields { name, mesh, transform, children: cursor.take_slice(child_count)? })
    }
}

/// A node of the scene. Those that are nobody's child are the roots.
#[derive(Clone, Copy, Debug)]
pub struct Node<'data> {
    name: &'data str,
    mesh: Option<usize>,
    transform: &'data [Vector; 4],
    children: &'data [U32],
    #[cfg_attr(not(feature = "alloc"), expect(dead_code))]
    pub(crate) offset: usize,
}

impl<'data> Node<'data> {
    pub(super) fn read(cursor: &mut Cursor<'data>, pack: &mut AssetsPack<'data>) -> Result<Self> {
        let at = *cursor;
        let Fields { name, mesh, transform, children } = pack.sections.node_layout.take(cursor)?;
        let name = at.name(name)?;
        let mesh = at.optional(mesh, pack.header.mesh_count, "its mesh does not exist")?;
        for &child in children {
            at.reference(child, pack.header.node_count, "one of its children does not exist")?;
        }
        Ok(Self { name, mesh, transform, children, offset: at.offset() })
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

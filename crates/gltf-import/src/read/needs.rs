//! Works out which accessors, views and buffers a scene needs, so that no others are opened or
//! held to the rules.

use std::collections::{BTreeMap, BTreeSet};

use super::clips::SelectedClip;
use super::nodes::Instancing;
use super::subset::Subset;
use super::topology::triangle_primitives;
use super::used::Used;
use crate::data::{Wanted, draco, source_buffer};
use crate::document::Document;
use crate::error::Result;

pub(super) struct Needs {
    pub views: BTreeSet<usize>,
    pub draco_views: BTreeSet<usize>,
}

impl Needs {
    pub fn new<'a>(
        document: &Document,
        nodes: &Subset,
        used: &Used,
        clips: &[SelectedClip],
        images: impl Iterator<Item = &'a usize>,
    ) -> Result<Self> {
        let root = &document.root;
        let (mut accessors, mut draco_views) = (BTreeSet::new(), BTreeSet::new());
        for (at, primitive) in used.meshes.iter().flat_map(|mesh| triangle_primitives(root, mesh)) {
            let stream = draco::Stream::of(root, primitive, &at)?;
            draco_views.extend(stream.map(|stream| stream.buffer_view));
            let targets = primitive.targets.iter().flatten();
            let deltas = targets.flat_map(|t| [t.positions, t.normals, t.tangents]).flatten();
            let own = primitive.attributes.values().chain(&primitive.indices).copied();
            accessors.extend(own.chain(deltas).map(|index| index.value()));
        }
        for node in nodes.iter() {
            accessors.extend(Instancing::of(root, node)?.iter().flat_map(Instancing::accessors));
        }
        let binds = used.skins.iter().filter_map(|skin| root.skins[skin].inverse_bind_matrices);
        accessors.extend(binds.map(|index| index.value()));
        accessors.extend(clips.iter().flat_map(SelectedClip::accessors));
        document.faults.require("accessors", accessors.iter().copied())?;

        let mut views = Vec::new();
        for accessor in accessors.iter().map(|&index| &root.accessors[index]) {
            views.extend(accessor.buffer_view.filter(|_| accessor.count.0 > 0));
            views.extend(
                accessor.sparse.iter().flat_map(|s| [s.indices.buffer_view, s.values.buffer_view]),
            );
        }
        views.extend(images.filter_map(|&image| root.images[image].buffer_view));
        let views = views.iter().map(|view| view.value()).chain(draco_views.iter().copied());
        let views: BTreeSet<usize> = views.collect();
        document.faults.require("bufferViews", views.iter().copied())?;
        Ok(Self { views, draco_views })
    }

    pub fn files(
        &self,
        document: &Document,
        images: BTreeMap<usize, Vec<String>>,
    ) -> Result<Wanted> {
        let buffers = self.views.iter().map(|&view| source_buffer(&document.root, view));
        let buffers: BTreeSet<usize> = buffers.collect::<Result<_>>()?;
        document.faults.require("buffers", buffers.iter().copied())?;
        Ok(Wanted { buffers, images })
    }
}

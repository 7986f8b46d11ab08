//! Works out which buffers and images a scene needs, so that no others are opened.

use std::collections::{BTreeMap, BTreeSet};

use gltf::json::Root;

use super::clips::SelectedClip;
use super::nodes::Instancing;
use super::primitive::triangle_primitives;
use super::{Subset, Used, materials};
use crate::Material;
use crate::data::{Wanted, draco, source_buffer};
use crate::document::label;
use crate::error::Result;

pub(super) struct Needs {
    accessors: BTreeSet<usize>,
    pub draco_views: BTreeSet<usize>,
}

impl Needs {
    pub fn new(root: &Root, nodes: &Subset, used: &Used, clips: &[SelectedClip]) -> Result<Self> {
        let mut needs = Self { accessors: BTreeSet::new(), draco_views: BTreeSet::new() };
        for (at, primitive) in used.meshes.iter().flat_map(|mesh| triangle_primitives(root, mesh)) {
            let stream = draco::Stream::of(root, primitive, &at)?;
            needs.draco_views.extend(stream.map(|stream| stream.buffer_view));
            let targets = primitive.targets.iter().flatten();
            let deltas = targets.flat_map(|t| [t.positions, t.normals, t.tangents]).flatten();
            let own = primitive.attributes.values().chain(&primitive.indices).copied();
            needs.accessors.extend(own.chain(deltas).map(|index| index.value()));
        }
        for node in nodes.iter() {
            needs
                .accessors
                .extend(Instancing::of(root, node)?.iter().flat_map(Instancing::accessors));
        }
        let binds = used.skins.iter().filter_map(|skin| root.skins[skin].inverse_bind_matrices);
        needs.accessors.extend(binds.map(|index| index.value()));
        needs.accessors.extend(clips.iter().flat_map(SelectedClip::accessors));
        Ok(needs)
    }

    pub fn files(&self, root: &Root, materials: &[Material], images: &Subset) -> Result<Wanted> {
        let mut views = Vec::new();
        for accessor in self.accessors.iter().map(|&index| &root.accessors[index]) {
            views.extend(accessor.buffer_view);
            views.extend(
                accessor.sparse.iter().flat_map(|s| [s.indices.buffer_view, s.values.buffer_view]),
            );
        }
        views.extend(images.iter().filter_map(|image| root.images[image].buffer_view));
        let views = views.iter().map(|view| view.value()).chain(self.draco_views.iter().copied());
        let buffers = views.map(|view| source_buffer(root, view)).collect::<Result<_>>()?;

        let mut users: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for material in materials {
            for image in materials::images_of(material).iter() {
                let name = label(Some(&material.name), "materials", material.source_index);
                users.entry(images.0[image]).or_default().push(name);
            }
        }
        Ok(Wanted { buffers, images: users })
    }
}

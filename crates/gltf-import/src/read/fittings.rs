//! Cameras and lights. One that makes no sense is left out, as it changes no shape.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_4;

use gltf::json::Node;

use super::subset::Subset;
use crate::document::extensions::{Extensions, LIGHT_LIST, LIGHTS};
use crate::document::{Document, Fields};
use crate::notes::{Notes, label};
use crate::scene::{Camera, Light, LightKind, OmissionKind, Projection};

/// What three.js takes for a near plane that is missing.
const DEFAULT_Z_NEAR: f32 = 1.0;

pub(super) struct Fittings {
    pub cameras: Carried<Camera>,
    pub lights: Carried<Light>,
}

pub(super) struct Carried<T> {
    pub list: Vec<T>,
    /// Indices into `list`, by the node's index in the file.
    pub of_node: BTreeMap<usize, usize>,
}

impl Fittings {
    pub fn read(document: &Document, nodes: &Subset, notes: &Notes) -> Self {
        let source = Source { document, nodes, notes };
        let camera_of = |node: &Node| node.camera.map(|camera| camera.value());
        let light_of = |node: &Node| {
            Extensions::of(&node.extensions).json(LIGHTS)["light"].as_u64()?.try_into().ok()
        };
        Self {
            cameras: source.carried("cameras", OmissionKind::Camera, camera_of, camera),
            lights: source.carried(LIGHT_LIST, OmissionKind::Light, light_of, light),
        }
    }
}

struct Source<'a> {
    document: &'a Document,
    nodes: &'a Subset,
    notes: &'a Notes,
}

impl Source<'_> {
    fn carried<T>(
        &self,
        list: &'static str,
        kind: OmissionKind,
        index_of: impl Fn(&Node) -> Option<usize>,
        read: fn(&Fields<'_>, String) -> Option<T>,
    ) -> Carried<T> {
        let Self { document, nodes, notes } = *self;
        let stated = nodes.iter().filter_map(|n| Some((n, index_of(&document.root.nodes[n])?)));
        let stated: Vec<(usize, usize)> = stated.collect();
        let item =
            |index| read(&document.item(list, index, notes)?, document.extras.of(list, index));
        let (kept, items): (Vec<usize>, Vec<T>) = Subset::new(stated.iter().map(|pair| pair.1))
            .iter()
            .filter_map(|index| Some((index, item(index)?)))
            .unzip();
        let (kept, mut of_node) = (Subset::new(kept), BTreeMap::new());
        for (node, index) in stated {
            let name = document.root.nodes[node].name.as_deref();
            match kept.find(index) {
                Some(position) => _ = of_node.insert(node, position),
                None => notes.omit(kind, label(name, "nodes", node)),
            }
        }
        Carried { list: items, of_node }
    }
}

fn camera(json: &Fields<'_>, extras: String) -> Option<Camera> {
    let (perspective, orthographic) = (json.object("perspective"), json.object("orthographic"));
    let projection = if json.text("type") == Some("orthographic") || !perspective.exists() {
        Projection::Orthographic {
            x_mag: orthographic.number("xmag")?,
            y_mag: orthographic.number("ymag")?,
            z_near: orthographic.number("znear").unwrap_or(0.0),
            z_far: orthographic.number("zfar")?,
        }
    } else {
        Projection::Perspective {
            y_fov: perspective.number("yfov")?,
            aspect_ratio: perspective.limit("aspectRatio"),
            z_near: perspective.number("znear").unwrap_or(DEFAULT_Z_NEAR),
            z_far: perspective.limit("zfar"),
        }
    };
    Some(Camera { name: json.name(), extras, projection })
}

fn light(json: &Fields<'_>, extras: String) -> Option<Light> {
    let spot = json.object("spot");
    let kind = match json.text("type")? {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot {
            inner_cone_angle: spot.number("innerConeAngle").unwrap_or(0.0),
            outer_cone_angle: spot.number("outerConeAngle").unwrap_or(FRAC_PI_4),
        },
        _ => return None,
    };
    Some(Light {
        name: json.name(),
        extras,
        kind,
        color: json.numbers("color", [1.0; 3]),
        intensity: json.number("intensity").unwrap_or(1.0),
        range: json.limit("range"),
    })
}

//! Names what the scene has and Lysa will not show.

use glam::Vec3;
use lysa_assets_format::TrackKind;
use lysa_assets_format::keys::Rest;
use lysa_gltf_import::{Clip, Material, Mesh, Node, Scene, Transform};

use super::curve::Curve;
use super::glass::Glass;
use super::materials::single_color;
use super::meshes::{choose_uv_set, wanted_uv_sets};
use crate::loss::{LossKind, Losses, label};

/// Exporters leave this much noise in a scale that the artist did not touch.
const SCALE_TOLERANCE: f32 = 1e-3;

pub(super) fn note(scene: &Scene, losses: &mut Losses) {
    note_extras(&scene.extras, || format!("scene {}", scene.name).trim_end().to_owned(), losses);
    scene.nodes.iter().for_each(|node| note_node(node, losses));
    scene.meshes.iter().for_each(|mesh| note_mesh(scene, mesh, losses));
    scene.materials.iter().for_each(|material| note_material(material, losses));
    scene.clips.iter().for_each(|clip| note_clip(scene, clip, losses));
}

fn note_extras(extras: &str, owner: impl Fn() -> String, losses: &mut Losses) {
    if !extras.is_empty() {
        losses.unshown(LossKind::Extras, owner());
    }
}

fn note_node(node: &Node, losses: &mut Losses) {
    let name = || label(&node.name, "nodes", node.source_index);
    note_extras(&node.extras, name, losses);
    let carried = [
        (node.skin, LossKind::Skins),
        (node.camera, LossKind::Cameras),
        (node.light, LossKind::Lights),
    ];
    for (_, kind) in carried.into_iter().filter(|(index, _)| index.is_some()) {
        losses.unshown(kind, name());
    }
    if !node.visible {
        let item = format!("KHR_node_visibility in {} (it gets no meshes)", name());
        losses.unshown(LossKind::Extensions, item);
    }
}

fn note_mesh(scene: &Scene, mesh: &Mesh, losses: &mut Losses) {
    let name = label(&mesh.name, "meshes", mesh.source_index);
    note_extras(&mesh.extras, || name.clone(), losses);
    for primitive in &mesh.primitives {
        if !primitive.targets.is_empty() {
            losses.unshown(LossKind::MorphTargets, &name);
        }
        if single_color(scene, primitive).is_none() {
            losses.unshown(LossKind::VertexColors, &name);
        }
        let Some(kept) = choose_uv_set(scene, primitive) else { continue };
        if let Some(other) = wanted_uv_sets(scene, primitive).iter().find(|&&set| set != kept) {
            let item = format!("{name} (a texture made for set {other} is drawn with set {kept})");
            losses.unshown(LossKind::UvSets, item);
        } else if primitive.uv_sets.iter().filter(|uvs| !uvs.is_empty()).count() > 1 {
            losses.unshown(LossKind::UvSets, &name);
        }
    }
}

fn note_material(material: &Material, losses: &mut Losses) {
    let name = label(&material.name, "materials", material.source_index);
    note_extras(&material.extras, || name.clone(), losses);
    if material.occlusion_texture.is_some() {
        losses.unshown(LossKind::Occlusion, &name);
    }
    if material.unlit {
        losses.unshown(LossKind::Materials, format!("{name} (unlit)"));
    }
    if material.normal_scale < 0.0 {
        losses.unshown(LossKind::Materials, format!("{name} (negative normal scale)"));
    }
    for extension in &material.extensions {
        let is_blended = extension.name == Glass::EXTENSION && Glass::of(material).is_some();
        let stand_in = if is_blended { " (it is blended instead)" } else { "" };
        losses.unshown(LossKind::Extensions, format!("{} in {name}{stand_in}", extension.name));
    }
}

fn note_clip(scene: &Scene, clip: &Clip, losses: &mut Losses) {
    let name = label(&clip.name, "animations", clip.source_index);
    note_extras(&clip.extras, || name.clone(), losses);
    for channel in &clip.channels {
        let Some(curve) = Curve::new(channel) else {
            losses.unshown(LossKind::MorphTargets, format!("clip {name}"));
            continue;
        };
        if curve.times()[0] < 0.0 {
            losses.unshown(LossKind::Animation, format!("{name} (keys before time 0)"));
        }
        let node = &scene.nodes[curve.node()];
        if let Some(fate) = fate_in_player(&curve, node) {
            let node = label(&node.name, "nodes", node.source_index);
            losses.unshown(LossKind::Animation, format!("{node} ({fate})"));
        }
    }
}

/// What the last public version of Lysa's player gets wrong about a track.
fn fate_in_player(curve: &Curve<'_>, node: &Node) -> Option<&'static str> {
    let rest = Vec3::from(match node.transform {
        Transform::Trs(parts) => parts.scale,
        matrix => Rest::of(&matrix.matrix()).scale(),
    });
    let is_rest = |scale: Vec3| scale.abs_diff_eq(rest, SCALE_TOLERANCE * rest.abs().max_element());
    match curve.kind {
        TrackKind::Scale if !curve.values().all(|key| is_rest(key.truncate().as_vec3())) => {
            Some("its scale track is ignored")
        }
        TrackKind::Rotation if !is_rest(Vec3::splat(rest.x.abs())) => {
            Some("its rotation track distorts it, as it is mirrored or unevenly scaled")
        }
        _ => None,
    }
}

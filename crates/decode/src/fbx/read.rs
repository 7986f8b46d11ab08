//! From ufbx's scene to ours.

use std::collections::BTreeMap;

use lysa_vfs::{AssetPath, Vfs};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts};

use super::numbers::{index, matrix, vector};
use super::{Clip, FbxOptions, Material, Model, Node, Texture, Track, mesh};
use crate::error::{bail, each, not_a};
use crate::image::Image;
use crate::link::{Link, LinkKind};
use crate::{Bytes, Error, ErrorKind, Result};

const MAX_NODE_DEPTH: u32 = 1024;

/// For each of ufbx's allocators, from a file of this length.
fn memory_limit(file: &[u8]) -> AllocatorOpts {
    let memory_limit = file.len().saturating_mul(256).saturating_add(64 << 20);
    AllocatorOpts { memory_limit, ..Default::default() }
}

fn parse(file: &[u8], with_content: bool) -> Result<ufbx::SceneRoot> {
    let is_binary = file.starts_with(b"Kaydara FBX Binary");
    let text;
    let file = if is_binary {
        file
    } else {
        text = crate::text::decode(file)
            .map_or_else(|_| file.to_vec(), |text| text.as_bytes().to_vec());
        &text
    };
    if !is_binary && !file.windows(18).take(4096).any(|word| word == b"FBXHeaderExtension") {
        return Err(not_a("an FBX file", file));
    }
    let options = LoadOpts {
        temp_allocator: memory_limit(file),
        result_allocator: memory_limit(file),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: !with_content,
        ignore_animation: !with_content,
        node_depth_limit: MAX_NODE_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        generate_missing_normals: true,
        normalize_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..Default::default()
    };
    let scene = ufbx::load_memory(file, options).map_err(restate)?;
    // ASCII FBX has no end marker, but a file cut between sections loses the one that joins them.
    if !is_binary && !file.windows(12).any(|word| word == b"Connections:") {
        bail!(Invalid, "the FBX file is cut off: it has no Connections section");
    }
    Ok(scene)
}

fn restate(error: ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::NodeDepthLimit => Error::new(
            ErrorKind::Limit,
            "the FBX file is over the limit of 64 MiB plus 256 times its size in memory, or of 1024 nodes deep",
        ),
        ErrorType::TruncatedFile => Error::invalid("the FBX file is cut off"),
        _ => Error::invalid(format_args!(
            "the FBX file is damaged or cut off: {} {}",
            error.description,
            error.info()
        )),
    }
}

#[cfg(feature = "links")]
pub(crate) fn links(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let scene = parse(file, false)?;
    let referenced = scene.textures.iter().filter(|texture| texture.content.is_empty());
    Ok(referenced.filter_map(|texture| link(path, texture)).collect())
}

/// The absolute path that FBX also stores is the artist's, so only its last part is of use.
fn link(model: &AssetPath, texture: &ufbx::Texture) -> Option<Link> {
    let written = match &*texture.relative_filename {
        "" => {
            texture.absolute_filename.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?
        }
        relative => relative,
    };
    let field = format!("Texture \"{}\"", texture.element.name);
    let link = Link::new(LinkKind::FbxTexture, field, model, &written.replace('\\', "/"));
    Some(Link { written: written.to_owned(), ..link })
}

impl Model {
    /// Reads a binary or ASCII FBX file and the textures that it does not embed.
    pub fn load(vfs: &Vfs, name: &str, options: &FbxOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| model(vfs, path, &file, options))
    }
}

fn model(vfs: &Vfs, path: &AssetPath, file: &[u8], options: &FbxOptions) -> Result<Model> {
    let scene = parse(file, true)?;
    let mut model = Model {
        nodes: scene.nodes.iter().map(|source| node(source)).collect(),
        meshes: each("meshes", &scene.meshes, mesh::convert)?,
        clips: each("clips", &scene.anim_stacks, |stack| clip(&scene, stack, file))?,
        omissions: omissions(&scene),
        ..Model::default()
    };
    // By the file's name and then by ufbx's id, the index in `model.textures`.
    let mut by_name = BTreeMap::new();
    let mut by_id = BTreeMap::new();
    for source in &scene.textures {
        let Some(link) = link(path, source) else { continue };
        let name = link.written.clone();
        if !by_name.contains_key(&name) {
            let index = add_texture(&mut model, vfs, link, &source.content, options)?;
            by_name.insert(name.clone(), index);
        }
        by_id.extend(by_name[&name].map(|index| (source.element.typed_id, index)));
    }
    model.materials = scene.materials.iter().map(|source| material(source, &by_id)).collect();
    Ok(model)
}

fn add_texture(
    model: &mut Model,
    vfs: &Vfs,
    link: Link,
    embedded: &[u8],
    options: &FbxOptions,
) -> Result<Option<usize>> {
    let (name, field) = (link.written.clone(), link.field.clone());
    let texture = |encoded: Bytes, path: Option<lysa_vfs::AssetPathBuf>| {
        let is_known = matches!(encoded[..], [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, ..] | [])
            || path.as_ref().is_some_and(|path| crate::origin::is_disguised(&encoded, path))
            || lysa_vfs::text::is_git_lfs_pointer(&encoded);
        let image = is_known.then(|| Image::decode(&encoded)).transpose()?;
        Ok(Texture { name: name.clone(), path, encoded, image })
    };
    let is_absent =
        || !link.target.as_ref().is_ok_and(|path| !matches!(vfs.exists(path), Ok(false)));
    model.textures.push(if !embedded.is_empty() {
        texture(Bytes::copy_from_slice(embedded), None)
            .map_err(|error: Error| error.at_field(field))?
    } else if options.allow_missing_textures && is_absent() {
        model.omissions.push(format!("the missing texture \"{name}\""));
        return Ok(None);
    } else {
        crate::load_with(vfs, link.follow()?.as_str(), |file, path| {
            texture(file, Some(path.to_owned()))
        })?
    });
    Ok(Some(model.textures.len() - 1))
}

fn node(source: &ufbx::Node) -> Node {
    Node {
        name: source.element.name.to_string(),
        parent: source.parent.as_ref().map(|parent| index(&parent.element)),
        translation: vector(source.local_transform.translation),
        rotation: quaternion(source.local_transform.rotation),
        scale: vector(source.local_transform.scale),
        world: matrix(&source.node_to_world),
        is_bone: source.bone.is_some(),
        mesh: source.mesh.as_ref().map(|mesh| index(&mesh.element)),
        materials: source.materials.iter().map(|material| index(&material.element)).collect(),
    }
}

fn material(source: &ufbx::Material, by_id: &BTreeMap<u32, usize>) -> Material {
    let file = |texture: &ufbx::Texture| {
        by_id.get(&texture.file_textures.first()?.element.typed_id).copied()
    };
    let texture_of = |map: &ufbx::MaterialMap| file(map.texture.as_ref()?);
    let value = |map: &ufbx::MaterialMap, default: f32| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        if map.has_value { [x, y, z].map(|part| part as f32) } else { [default; 3] }
    };
    let scaled =
        |color, default, factor| value(color, default).map(|part| part * value(factor, 1.0)[0]);
    let pbr = &source.pbr;
    let [red, green, blue] = scaled(&pbr.base_color, 1.0, &pbr.base_factor);
    // The older shaders have no opacity map, but their exporters write this property.
    let opacity = source
        .element
        .props
        .find_prop("Opacity")
        .map_or(1.0, |opacity| opacity.value_vec4.x as f32);
    let named =
        |used: &ufbx::MaterialTexture| Some((used.material_prop.to_string(), file(&used.texture)?));
    Material {
        name: source.element.name.to_string(),
        base_color: [red, green, blue, value(&pbr.opacity, opacity)[0]],
        metallic: value(&pbr.metalness, 0.0)[0],
        roughness: value(&pbr.roughness, 1.0)[0],
        emissive: scaled(&pbr.emission_color, 0.0, &pbr.emission_factor),
        base_color_texture: texture_of(&pbr.base_color),
        normal_texture: texture_of(&pbr.normal_map),
        textures: source.textures.iter().filter_map(named).collect(),
    }
}

fn clip(scene: &ufbx::Scene, stack: &ufbx::AnimStack, file: &[u8]) -> Result<Clip> {
    let options = ufbx::BakeOpts {
        temp_allocator: memory_limit(file),
        result_allocator: memory_limit(file),
        trim_start_time: true,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(restate)?;
    let vectors = |keys: &[ufbx::BakedVec3]| {
        keys.iter().map(|key| (key.time as f32, vector(key.value))).collect()
    };
    let track = |node: &ufbx::BakedNode| Track {
        node: node.typed_id as usize,
        translation: vectors(&node.translation_keys),
        rotation: node
            .rotation_keys
            .iter()
            .map(|key| (key.time as f32, quaternion(key.value)))
            .collect(),
        scale: vectors(&node.scale_keys),
    };
    Ok(Clip {
        name: stack.element.name.to_string(),
        duration: baked.playback_duration as f32,
        tracks: baked.nodes.iter().map(track).collect(),
    })
}

fn omissions(scene: &ufbx::Scene) -> Vec<String> {
    let is_crowded = |skin: &&ufbx::Ref<ufbx::SkinDeformer>| skin.max_weights_per_vertex > 4;
    let counts = [
        ("cameras", scene.cameras.len()),
        ("lights", scene.lights.len()),
        ("blend shapes", scene.blend_channels.len()),
        (
            "curves and NURBS surfaces",
            scene.line_curves.len() + scene.nurbs_curves.len() + scene.nurbs_surfaces.len(),
        ),
        (
            "points and lines",
            scene.meshes.iter().map(|mesh| mesh.num_point_faces + mesh.num_line_faces).sum(),
        ),
        ("skins' weights past the fourth", scene.skin_deformers.iter().filter(is_crowded).count()),
    ];
    counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{what} ({count})"))
        .collect()
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|part| part as f32)
}

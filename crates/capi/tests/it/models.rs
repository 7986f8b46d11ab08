use std::io::Cursor;

use lysa_assets::*;
use lysa_assets_format::write::{self, Writer};
use lysa_assets_format::{AssetsPack, Interpolation, TrackKind};

use crate::sample::{self, BLUE, POSITIONS, RED};
use crate::support::*;

fn surfaces<'a>(model: &LysaModel) -> &'a [LysaSurface] {
    let mesh = &array(model.meshes, model.mesh_count)[0];
    array(mesh.surfaces, mesh.surface_count)
}

fn triangle(surface: &LysaSurface) -> Vec<[f32; 3]> {
    let positions = array(surface.positions, 3 * surface.vertex_count).as_chunks().0;
    array(surface.indices, surface.index_count).iter().map(|&i| positions[i as usize]).collect()
}

/// Version 1 without a tail: padded rows and vectors, indices from the mesh's start, relative keys.
fn for_lysa() -> Vec<u8> {
    let surface = |positions| write::Surface {
        indices: &[0, 1, 2],
        positions,
        uv_sets: vec![&[[0.5, 0.25]; 3]],
        ..Default::default()
    };
    let track = write::Track {
        node: 0,
        kind: TrackKind::Translation,
        interpolation: Interpolation::Step,
        times: &[1.0],
        keys: &[[5.0, 1.0, 0.0, 0.0]],
    };
    let scene = write::Scene {
        images: vec![sample::CLOTH],
        meshes: vec![write::Mesh {
            name: "two",
            surfaces: vec![surface(POSITIONS), surface(&[[7.0; 3]; 3])],
        }],
        nodes: vec![write::Node {
            name: "n",
            mesh: Some(0),
            transform: sample::raised(3.0),
            children: &[],
        }],
        clips: vec![write::Clip { name: "hop", tracks: vec![track] }],
        ..Default::default()
    };
    sample::with_cloth(Writer::new(Cursor::default(), &scene).unwrap())
}

#[test]
fn geometry_is_tight_and_aligned_wherever_the_file_lies() {
    for shift in 0..4 {
        let pack =
            lysa_rpack::to_vec(&[("flag", sample::flag())], lysa_rpack::Layout::Checked).unwrap();
        let (shifted, mut vfs) = ([&vec![0; shift], &pack[..]].concat(), new_vfs());
        let data = shifted[shift..].as_ptr().cast();
        ok(unsafe { lysa_vfs_mount_embedded(Some(&mut vfs), c"a".as_ptr(), data, pack.len()) });
        let model = made(|out| unsafe { lysa_model_open(Some(&vfs), c"flag".as_ptr(), out) });
        lysa_vfs_free(Some(vfs));

        let [surface] = surfaces(&model) else { panic!() };
        assert_eq!(triangle(surface), [POSITIONS[2], POSITIONS[1], POSITIONS[0]]);
        assert_eq!(
            shifted.as_ptr_range().contains(&surface.positions.cast()),
            data.addr() % 4 == 0
        );
        assert_eq!(array(surface.tangents, 12)[8..], [1.0, 0.0, 0.0, -1.0]);
        assert_eq!(array(surface.colors, 12)[8..], [1.0, 0.5, 0.0, 1.0]);
        let [absent, uvs] = *array(surface.uv_sets, surface.uv_set_count) else { panic!() };
        assert_eq!(array(uvs, 6)[4..], [0.5, 0.25]);
        let [influences] = array(surface.influences, surface.influence_count) else { panic!() };
        assert_eq!(array(influences.joints, 12)[8..], [0, 1, 0, 0]);
        assert_eq!(array(influences.weights, 12)[8..], [0.75, 0.25, 0.0, 0.0]);
        let [target] = array(surface.targets, surface.target_count) else { panic!() };
        assert_eq!(array(target.normals, 9)[6..], [0.0, 0.0, 2.0]);
        assert!([surface.normals, absent, target.positions].iter().all(|it| it.is_null()));
    }
}

#[test]
fn nodes_and_what_hangs_on_them_are_whole() {
    let model = model_of(&sample::flag());
    assert_eq!([model.name, model.extras].map(string), ["fort", "{}"]);
    let [flag, foot, tip] = array(model.nodes, model.node_count) else { panic!() };
    assert_eq!((string(flag.extras), flag.mesh, flag.skin), (r#"{"team":2}"#.into(), 0, 0));
    assert_eq!(array(flag.weights, flag.weight_count), [0.5, 0.0]);
    assert_eq!((foot.parent, array(foot.children, foot.child_count)), (LYSA_NONE, &[2][..]));
    assert_eq!((tip.parent, tip.light, tip.camera, tip.is_visible), (1, 0, 0, false));
    assert_eq!((tip.transform.m[13], tip.translation, tip.scale), (3.0, [0.0, 3.0, 0.0], [1.0; 3]));
    assert_eq!(made(|out| unsafe { lysa_model_find_node(Some(&model), c"tip".as_ptr(), out) }), 2);

    let [mesh] = array(model.meshes, model.mesh_count) else { panic!() };
    let names = array(mesh.target_names, mesh.target_count).iter().map(|&name| string(name));
    assert_eq!(Vec::from_iter(names), ["bulge", ""]);
    let [skin] = array(model.skins, model.skin_count) else { panic!() };
    assert_eq!(array(skin.joints, skin.joint_count), [1, 2]);
    assert_eq!(array(skin.inverse_binds, 2)[1].m[13], -3.0);
    let [lamp] = array(model.lights, model.light_count) else { panic!() };
    assert_eq!(
        (lamp.kind, lamp.range, lamp.outer_angle),
        (LysaLightKind::Spot, f32::INFINITY, 0.5)
    );
    let [eye] = array(model.cameras, model.camera_count) else { panic!() };
    assert_eq!([eye.y_fov, eye.aspect, eye.z_near, eye.z_far], [1.0, 0.0, 0.5, 50.0]);

    let billow = &array(model.clips, model.clip_count)[2];
    let [track] = array(billow.tracks, billow.track_count) else { panic!() };
    assert_eq!((billow.duration, track.property, track.width), (2.0, LysaProperty::Weights, 2));
    assert_eq!(array(track.times, track.key_count), [0.0, 2.0]);
    assert_eq!(array(track.values, 4), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn materials_keep_their_slots_and_extensions() {
    let model = model_of(&sample::flag());
    let [silk] = array(model.materials, model.material_count) else { panic!() };
    assert_eq!((silk.cull, silk.alpha, silk.alpha_cutoff), (LysaCull::None, LysaAlpha::Mask, 0.25));
    assert_eq!((silk.metallic, silk.roughness, silk.normal_slot.texture), (1.0, 0.125, LYSA_NONE));
    assert_eq!((silk.occlusion_slot.texture, silk.occlusion_slot.uv_set), (0, 1));
    let [sheen] = array(silk.extensions, silk.extension_count) else { panic!() };
    let ([factor], [slot]) =
        (array(sheen.factors, sheen.factor_count), array(sheen.slots, sheen.slot_count))
    else {
        panic!()
    };
    assert_eq!([factor.name, slot.name].map(string), ["sheenColorFactor", "sheenColorTexture"]);
    assert_eq!(array(factor.values, factor.value_count), [0.5, 0.25, 1.0]);
    let [texture] = array(model.textures, model.texture_count) else { panic!() };
    assert_eq!((texture.min_filter, texture.mag_filter), (LysaFilter::Linear, LysaFilter::Nearest));
}

#[test]
fn an_image_is_the_same_with_tight_and_with_padded_rows() {
    let [tight, padded] = [sample::flag(), for_lysa()].map(|file| {
        let model = model_of(&file);
        let [image] = array(model.images, model.image_count) else { panic!() };
        // VK_FORMAT_BC1_RGB_SRGB_BLOCK
        assert_eq!((image.vulkan_format, image.is_srgb), (132, true));
        let [large, small] = array(image.levels, image.level_count) else { panic!() };
        assert_eq!((large.row_count, large.row_size, small.width, small.height), (2, 8, 2, 4));
        let rows = array(large.data, large.size);
        assert_eq!((&rows[..8], &rows[large.row_pitch..]), (&RED[..], &BLUE[..]));

        let mut rgba = [[9_u8; 4]; 33];
        let mut decode = |level, room| unsafe {
            lysa_image_decode(Some(image), level, rgba.as_mut_ptr().cast(), room)
        };
        refused(decode(0, 127), LysaStatus::ShortBuffer, "room for 127, and needs it for 128");
        refused(decode(2, 132), LysaStatus::InvalidArgument, "no mip level 2");
        ok(decode(0, 132));
        assert_eq!([rgba[15], rgba[16], rgba[32]], [[255, 0, 0, 255], [0, 0, 255, 255], [9; 4]]);
        (image.hash, large.row_pitch)
    });
    assert!(tight.0 == padded.0 && tight.1 < padded.1);
}

#[test]
fn lysas_conventions_are_undone() {
    let model = model_of(&for_lysa());
    let [first, second] = surfaces(&model) else { panic!() };
    assert_eq!((triangle(first), triangle(second)), (POSITIONS.to_vec(), vec![[7.0; 3]; 3]));
    assert_eq!((second.vertex_count, second.material), (3, LYSA_NONE));
    let track = &array(array(model.clips, 1)[0].tracks, 1)[0];
    assert_eq!(
        (track.curve, array(track.values, track.width)),
        (LysaCurve::Step, &[5.0, 4.0, 0.0][..])
    );
}

#[test]
fn another_writers_stray_indices_and_short_attributes_stay_in_bounds() {
    let mut file = for_lysa();
    let pack = AssetsPack::parse(&file).unwrap();
    let indices = pack.indices().as_ptr().addr() - file.as_ptr().addr();
    let first_uv_count = file.windows(4).position(|bytes| bytes == b"two\0").unwrap() + 68 + 44;
    (file[indices], file[first_uv_count]) = (5, 1);

    let model = model_of(&file);
    let [first, second] = surfaces(&model) else { panic!() };
    assert_eq!(triangle(first), [[7.0; 3], POSITIONS[1], POSITIONS[2]]);
    assert_eq!(triangle(second), [[7.0; 3]; 3]);
    let uvs = array(array(first.uv_sets, 1)[0], 2 * first.vertex_count);
    assert_eq!(uvs[..8], [0.5, 0.25, 0.0, 0.0, 0.0, 0.0, 0.5, 0.25]);
}

#[test]
fn a_damaged_model_is_an_error_and_never_a_panic() {
    for file in [sample::flag(), for_lysa()] {
        let open = |bytes: &[u8]| {
            let mut model = unused();
            let status = unsafe {
                lysa_model_from_bytes(bytes.as_ptr().cast(), bytes.len(), Some(&mut model))
            };
            lysa_model_free(Some(unsafe { model.assume_init_mut() }));
            status
        };
        for offset in 0..file.len() {
            assert_eq!(open(&file[..offset]), LysaStatus::InvalidData);
            let mut changed = file.clone();
            changed[offset] ^= 2;
            assert_ne!(open(&changed), LysaStatus::Panic, "{}", string(lysa_last_error()));
        }
    }
    let vfs = vfs_of(&[(c"a.assets", b"glTF")]);
    let status = unsafe { lysa_model_open(Some(&vfs), c"a.assets".as_ptr(), Some(&mut unused())) };
    refused(status, LysaStatus::InvalidData, "a.assets: ");
}

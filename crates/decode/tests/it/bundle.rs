use lysa_decode::bundle::{
    Bundle, BundleOptions, Material, MaterialAsset, Mesh, MeshFlag, MeshFlags, Uniform,
};
use lysa_decode::{Bytes, ErrorKind, Result, Vfs};
use serde_json::json;

use crate::support::*;

const META: &str = "rust.asset/material.asset";
const MATERIAL: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<material>
	<name>Rouillé &amp; worn</name>
	<num_textures>2</num_textures>
	<texture><name>diffuse</name><hash>r1</hash><file>colour.png</file></texture>
	<texture name="height" file="maps/height.exr" note="metres"/>
	<uniform><name>tint</name><size>3</size><data>1.0, 0.5 0.25</data></uniform>
	<tag>metal</tag><tag>old</tag>
</material>
"#;

fn colour() -> Bytes {
    png(1, 1, |_, _| [1, 2, 3, 4])
}

pub fn game() -> Vfs {
    let object = "<object><mesh_name> rock.usdc </mesh_name><mesh_flags>opt, Mat,\n ski,</mesh_flags><lod>2</lod></object>";
    files([
        (META, MATERIAL.into()),
        ("rust.asset/colour.png", colour()),
        ("rust.asset/maps/height.exr", "EXR".into()),
        ("rock.asset/object.asset", object.into()),
        ("rock.asset/rock.usdc", "PXR-USDC".into()),
    ])
}

fn material(vfs: &Vfs, name: &str) -> Result<MaterialAsset> {
    Ok(Bundle::load(vfs, name, &BundleOptions::default())?.material.unwrap())
}

#[test]
fn an_object_keeps_its_flags_user_fields_and_an_unknown_mesh() {
    let options = BundleOptions::default().mesh_flags([MeshFlag::Tri].into_iter().collect());
    let object = Bundle::load(&game(), "rock.asset", &options).unwrap().object.unwrap();
    assert_eq!(object.mesh_flags.to_string(), "opt,mat,ski");
    assert_eq!(json!(object.user_fields), json!({"lod": "2"}));
    assert!(
        matches!(object.mesh, Mesh::Undecoded { name, bytes } if name == "rock.usdc" && bytes == "PXR-USDC")
    );

    let unflagged = with_file(&game(), "rock.asset/object.asset", r#"{"mesh_name": "rock.usdc"}"#);
    let object =
        Bundle::load(&unflagged, "rock.asset/object.asset", &options).unwrap().object.unwrap();
    assert_eq!(object.mesh_flags, options.mesh_flags);
}

#[test]
fn all_27_flags_are_distinct() {
    let all = "upd,dir,ver,opt,ske,ani,mat,tes,v16,i16,mes,tra,spa,poi,lin,tri,qua,bas,nor,ski,tex,tex2,tex4,col,col2,col4,mor";
    let flags: MeshFlags = all.parse().unwrap();
    assert_eq!((flags.iter().count(), flags.to_string()), (27, all.into()));
    assert_fails(
        "opt,col3".parse::<MeshFlags>(),
        ErrorKind::Invalid,
        "\"col3\" is not a mesh flag",
    );
}

#[test]
fn a_zipped_gltf_is_decoded_with_its_side_files() {
    let [gltf, buffer, image] = crate::model::triangle().map(|(_, file)| file);
    let meta = r#"{"object": {"mesh_name": "m.gltf", "mesh_flags": ["opt", "tex2"]}}"#;
    let archive = zip([
        ("sail.asset/object.asset", meta.into()),
        ("sail.asset/m.gltf", gltf),
        ("sail.asset/the sail.bin", buffer),
        ("sail.asset/cloth #1.png", image),
        ("__MACOSX/._sail.asset", Bytes::new()),
    ]);
    let object = Bundle::load(&files([("sail.zip", archive)]), "sail.zip", &Default::default())
        .unwrap()
        .object
        .unwrap();
    assert_eq!(object.mesh_flags.to_string(), "opt,tex2");
    assert!(
        matches!(object.mesh, Mesh::Gltf(model) if model.images[0].pixel(0, 0) == Some([9, 8, 7, 255]))
    );
}

#[test]
fn a_material_overrides_only_what_it_names() {
    let asset = material(&game(), "rust.asset").unwrap();
    assert_eq!(
        json!(asset.user_fields),
        json!({"name": "Rouillé & worn", "tag": ["metal", "old"]})
    );
    let mut target = Material::default();
    for name in ["tint", "gloss"] {
        target.uniforms.insert(name.into(), Uniform::new(name, [9.0]));
    }
    asset.apply(&mut target);
    assert_eq!(
        (&*target.uniforms["tint"].data, &*target.uniforms["gloss"].data),
        (&[1.0, 0.5, 0.25][..], &[9.0][..])
    );
    assert_eq!(
        target.textures["diffuse"].texture.as_ref().unwrap().pixel(0, 0),
        Some([1, 2, 3, 4])
    );
    let height = &target.textures["height"];
    assert!(
        height.texture.is_none()
            && height.encoded == "EXR"
            && height.user_fields["note"] == "metres"
    );
}

#[test]
fn a_material_needs_no_uniforms() {
    let meta = "<material><texture><name>a</name><file>colour.png</file></texture></material>";
    let asset = material(&with_file(&game(), META, meta), "rust.asset").unwrap();
    assert_eq!((asset.textures.len(), asset.uniforms.len()), (1, 0));
}

#[test]
fn json_in_a_zip_reads_like_xml_in_a_folder_and_hashes_decide_sharing() {
    let meta = json!({"material": {
        "name": "Rouillé & worn", "tag": ["metal", "old"], "num_uniforms": 1,
        "texture": [
            {"name": "diffuse", "hash": "r1", "file": "colour.png"},
            {"name": "height", "file": "maps/height.exr", "note": "metres"}
        ],
        "uniform": {"name": "tint", "size": 3, "data": [1, 0.5, 0.25]}
    }});
    let archive = zip([
        ("material.asset", json(meta)),
        ("colour.png", colour()),
        ("maps/height.exr", "EXR".into()),
    ]);
    let zipped = material(&files([("copy.asset", archive)]), "copy.asset").unwrap();
    let loose = material(&game(), "rust.asset").unwrap();
    assert_eq!((&zipped.uniforms, &zipped.user_fields), (&loose.uniforms, &loose.user_fields));
    assert_eq!(zipped.textures[0], loose.textures[0]);
    assert_ne!(zipped.textures[1].key, loose.textures[1].key);
    let rehashed = material(&edited(&game(), META, ">r1<", ">r2<"), "rust.asset").unwrap();
    assert_ne!(rehashed.textures[0].key, loose.textures[0].key);
}

#[test]
fn names_what_is_wrong() {
    use ErrorKind::{Invalid, NotFound};
    for (from, to, kind, text) in [
        (">2<", ">3<", Invalid, "at num_textures: it says 3, but there are 2"),
        ("<size>3", "<size>2", Invalid, "at uniform[0]: the size is 2, but the data has 3"),
        ("0.25", "red", Invalid, "at uniform[0].data: \"red\" is not a number"),
        (
            ">colour",
            ">../rock.asset/colour",
            Invalid,
            "at texture[0].file: \"../rock.asset/colour.png\" cannot",
        ),
        (">colour", ">gone", NotFound, "rust.asset/gone.png: not found"),
        (" file=", " fiel=", Invalid, "at texture[1]: \"file\" is missing"),
        ("</uniform>", "", Invalid, "rust.asset/material.asset, layer \"edit\", line 9"),
    ] {
        assert_fails(material(&edited(&game(), META, from, to), "rust.asset"), kind, text);
    }
    assert_fails(
        material(&game(), "rust.asset/maps"),
        Invalid,
        "rust.asset/maps, layer \"base\": the bundle has neither",
    );
    let hollow = files([("a.zip", zip([("material.asset", MATERIAL.into())]))]);
    assert_fails(material(&hollow, "a.zip"), NotFound, "(needed by material.asset, for a.zip)");
}

#[test]
fn withstands_other_encodings_and_damage() {
    let load = |vfs: &Vfs| material(vfs, "rust.asset");
    assert_sturdy_text(&game(), META, load);
    let latin1: Vec<u8> =
        MATERIAL.replace("utf-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    assert_fails(load(&with_file(&game(), META, latin1)), ErrorKind::Invalid, "as UTF-8");
}

#[test]
fn commas_that_may_be_decimal_are_refused() {
    let data = |size: usize, data: &str| {
        let meta = format!("<material><uniform name='a' size='{size}' data='{data}'/></material>");
        let vfs = files([("a.asset/material.asset", meta.into())]);
        let bundle = Bundle::load(&vfs, "a.asset", &BundleOptions::default())?;
        Ok(bundle.material.unwrap().uniforms.remove(0).data)
    };
    for (size, text) in [(3, "1,0 0,9 0,8"), (3, "1,0, 0,9, 0,8"), (3, "1 -0,5 0,25"), (1, "0,5")] {
        assert_fails(data(size, text), ErrorKind::Invalid, "may have a decimal comma");
    }
    for (size, text, expected) in [
        (2, "1,0", &[1.0, 0.0][..]),
        (1, "0, 5", &[0.0, 5.0]),
        (1, "1,0,0", &[1.0, 0.0, 0.0]),
        (2, "0.5,1 2,3", &[0.5, 1.0, 2.0, 3.0]),
    ] {
        assert_eq!(data(size, text).unwrap(), expected);
    }
}

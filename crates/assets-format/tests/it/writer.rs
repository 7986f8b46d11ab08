use std::io::Cursor;

use lysa_assets_format::write::{Scene, WriteError, Writer};
use lysa_assets_format::{ImageFormat, Material};

use crate::{blocks, samples, write_file};

#[test]
fn a_faulty_scene_is_refused_before_anything_is_written() {
    type Spoil = fn(&mut Scene<'static>);
    let cases: [(Spoil, &str); 10] = [
        (|s| s.images[0].level_count = 5, "image 0: 8x8 pixels cannot have 5 mip levels"),
        (|s| s.textures[0].image = None, "texture 0: it has no image"),
        (|s| s.textures.clear(), "material 0: texture 0 does not exist"),
        (
            |s| s.materials.push(Material { name: "a\0", ..Default::default() }),
            "material 1: the name",
        ),
        (|s| s.meshes[0].name = "é".repeat(32).leak(), "mesh 0: the name"),
        (|s| s.meshes[0].surfaces[0].indices = &[0, 1, 3], "mesh 0: surface 0: vertex 3 does not"),
        (
            |s| s.meshes[0].surfaces[0].normals = &[[0.0; 3]],
            "mesh 0: surface 0: it has 3 positions",
        ),
        (|s| s.nodes[1].children = &[0], "node 0: its ancestors form a cycle"),
        (|s| s.nodes[0].children = &[1, 1], "node 1: it is listed as a child twice"),
        (|s| s.clips[0].tracks[0].times = &[1.0, 0.0], "clip 0: track 0: its times"),
    ];
    for (spoil, message) in cases {
        let (mut scene, mut out) = (samples::scene(), Cursor::new(Vec::new()));
        spoil(&mut scene);
        let error = Writer::new(&mut out, &scene).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
        assert!(out.get_ref().is_empty());
    }
}

#[test]
fn a_refused_image_can_be_given_again_and_the_file_may_start_anywhere() {
    let (scene, mut out) = (samples::scene(), Cursor::new(b"before".to_vec()));
    out.set_position(6);
    let levels = blocks(&scene.images[0], ImageFormat::BC3);
    let mut writer = Writer::new(out, &scene).unwrap();
    let error = writer.write_image(ImageFormat::BC1, &levels).unwrap_err();
    assert_eq!(error.to_string(), "image 0: level 0 takes 32 bytes in BC1, not 64");
    assert!(writer.write_image(ImageFormat::BC3, &levels[..1]).is_err());
    writer.write_image(ImageFormat::BC3, &levels).unwrap();
    assert!(writer.write_image(ImageFormat::BC3, &levels).is_err());
    assert_eq!(writer.finish().unwrap().get_ref()[6..], write_file(&scene, ImageFormat::BC3));
}

#[test]
fn a_missing_image_or_a_full_disk_fails_finish() {
    let unfinished = Writer::new(Cursor::new(Vec::new()), &samples::scene()).unwrap();
    assert_eq!(unfinished.finish().unwrap_err().to_string(), "0 of 1 images were written");
    let full = Writer::new(Cursor::new([0; 50]), &Scene::default()).unwrap();
    assert!(matches!(full.finish(), Err(WriteError::Io(_))));
}

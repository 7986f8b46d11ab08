use std::fs;

use image::DynamicImage;

use crate::kinds::sky;
use crate::{Scratch, gradient};

#[test]
fn bad_input_is_named_and_leaves_the_old_output_whole() {
    let scratch = Scratch::with(&gradient(32, 32));
    DynamicImage::from(gradient(32, 32)).into_rgb8().save(scratch.0.path().join("a.jpg")).unwrap();
    scratch.succeed("encode in.png -o out.ktx2");
    scratch.succeed("decode out.ktx2 -o out.png");
    let [jpeg, texture, picture] = ["a.jpg", "out.ktx2", "out.png"].map(|name| scratch.read(name));
    scratch.write("cut.jpg", &jpeg[..jpeg.len() - 30]);
    scratch.write("cut.ktx2", &texture[..texture.len() - 1]);
    scratch.write("lfs.png", b"version https://git-lfs.github.com/spec/v1\n");
    sky(16, 12).save(scratch.0.path().join("sky.hdr")).unwrap();
    gradient(32, 20).save(scratch.0.path().join("wide.png")).unwrap();
    let file_count = || fs::read_dir(&scratch.0).unwrap().count();
    let files_before = file_count();

    for (arguments, file, cause) in [
        ("encode absent.png -o out.ktx2", "absent.png", "cannot read"),
        ("encode cut.jpg -o out.ktx2", "cut.jpg", "cut off"),
        ("encode lfs.png -o out.ktx2", "lfs.png", "git lfs pull"),
        ("encode in.png -o absent/out.ktx2", "absent/out.ktx2", "does not exist"),
        ("encode sky.hdr -o out.ktx2 -f bc7", "sky.hdr", "use the format bc6h"),
        ("encode sky.hdr -o out.ktx2 --rdo 2", "sky.hdr", "bc6h has no RDO"),
        ("encode sky.hdr -o out.ktx2 -m normal", "sky.hdr", "color and linear"),
        ("encode wide.png -o out.ktx2 --cube", "wide.png", "panorama of 2:1"),
        ("encode in.png in.png -o out.ktx2 --cube", "out.ktx2", "six square images, not 2"),
        ("encode in.png wide.png -o out.ktx2 --array", "wide.png", "first image is 32x32"),
        ("decode out.ktx2 -o out.png --face +x", "out.ktx2", "needs a cube map"),
        ("decode out.ktx2 -o out.png --layer 1", "out.ktx2", "no layer 1"),
        ("decode out.ktx2 -o out.hdr", "out.hdr", "not HDR"),
        ("decode cut.ktx2 -o out.png", "cut.ktx2", "cut off"),
        ("decode in.png -o out.png", "in.png", "neither a KTX2 nor a DDS"),
        ("decode out.ktx2 -o out.png --level 6", "out.ktx2", "no mip level 6"),
    ] {
        let outcome = scratch.run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (Some(1), ""), "{arguments}");
        assert!(
            outcome.stderr.contains(file) && outcome.stderr.contains(cause),
            "{}",
            outcome.stderr
        );
    }
    assert_eq!((scratch.read("out.ktx2"), scratch.read("out.png")), (texture, picture));
    assert_eq!(file_count(), files_before);
}

#[test]
fn wrong_usage_exits_2_with_the_fix() {
    let scratch = Scratch::with(&gradient(4, 4));
    for (arguments, fix) in [
        ("", "Usage"),
        ("encode in.png -o out.png", ".ktx2 or .dds"),
        ("encode in.png -o out.dds -f bc6", "bc7"),
        ("encode in.png -o out.dds -f bc5 -m color", "mode linear"),
        ("encode in.png -o out.dds --cutoff 0.3", "--mode cutout"),
        ("encode in.png -o out.dds -m cutout --cutoff 128", "from 0 to 1"),
        ("encode in.png -o out.dds --weights 1,0,1,1", "four positive numbers"),
        ("encode in.png -o out.dds -f astc6x6", "KTX2"),
        ("encode in.png -o out.dds --zstd", ".ktx2"),
        ("encode in.png -o out.ktx2 -f astc4x4 --rdo 2", "bc7"),
        ("encode in.png -o out.ktx2 -f astc4x4 --weights 1,2,1,1", "bc7"),
        ("encode in.png -o out.ktx2 --rdo inf", "0 or more"),
        ("encode in.png in.png -o out.ktx2", "--array"),
        ("encode in.png -o new/ --array", "-o"),
        ("decode out.dds -o out.jpg", ".png"),
    ] {
        let outcome = scratch.run(arguments);
        assert_eq!(outcome.status, Some(2), "{arguments}");
        assert!(outcome.stderr.contains(fix), "{}", outcome.stderr);
    }
    assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
}

#[test]
fn an_output_replaces_only_an_earlier_output() {
    let scratch = Scratch::with(&gradient(8, 8));
    let source = scratch.read("in.png");
    scratch.write("notes.dds", b"mine");
    for earlier_then_again in ["encode in.png -o out.ktx2", "decode out.ktx2 -o out.png"] {
        scratch.succeed(earlier_then_again);
        scratch.succeed(earlier_then_again);
    }
    for arguments in ["decode out.ktx2 -o in.png --level 2", "encode in.png -o notes.dds"] {
        let outcome = scratch.run(arguments);
        assert!(outcome.status == Some(1) && outcome.stderr.contains("--force"), "{arguments}");
    }
    assert_eq!(scratch.run("encode out.ktx2 -o out.ktx2 --force").status, Some(1));
    assert_eq!((scratch.read("in.png"), scratch.read("notes.dds")), (source, b"mine".to_vec()));
    scratch.succeed("encode in.png -o notes.dds --force");
    assert!(scratch.read("notes.dds").starts_with(b"DDS "));
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let scratch = Scratch::with(&gradient(5, 5));
    scratch.write("a\x1b[31m.png", &scratch.read("in.png"));
    for arguments in [
        "encode a\x1b[31m.png -o b\x1b[31m.dds",
        "decode c\x1b[31m -o d.png",
        "decode c -o \x1b[31m",
    ] {
        let outcome = scratch.run(arguments);
        let text = outcome.stdout + &outcome.stderr;
        assert!(text.contains("[31m") && !text.contains('\x1b'), "{text:?}");
    }
}

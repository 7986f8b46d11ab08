//! The same glTF through Bevy's loader and through ours, drawn by Bevy.

use bevy::gltf::GltfLoaderSettings;
use bevy::image::ImageSamplerDescriptor;
use bevy::prelude::*;
use bevy_lysa::LysaPlugin;

use crate::project::{COURTYARD, Project, TARGETS};
use crate::stage::{Difference, Picture, Stage};

/// Only our side has block compression. Its mips are turned off.
const TEXTURED: Difference = Difference { mean: 3.0, far: 0.005 };

/// From afar, Bevy's side shows the aliasing that our mips take away.
const WITH_MIPS: Difference = Difference { mean: 9.0, far: 0.035 };

/// Only rounded vertices and keys differ.
const UNTEXTURED: Difference = Difference { mean: 0.5, far: 0.002 };

#[derive(Clone, Copy)]
struct Shot {
    name: &'static str,
    /// The one node that shows, with all beneath it.
    only: Option<&'static str>,
    from: [f32; 3],
    at: [f32; 3],
    seconds: f32,
    spoil: fn(&mut StandardMaterial),
    tolerance: Difference,
}

const YARD: Shot = Shot {
    name: "yard",
    only: None,
    from: [0.0, 8.0, 9.0],
    at: [0.0, 0.5, 0.0],
    seconds: 0.4,
    spoil: |_| {},
    tolerance: TEXTURED,
};
const SIGNS: Shot = Shot {
    name: "signs",
    only: Some("Auberge"),
    from: [-2.4, 1.7, 0.2],
    at: [-3.0, 1.55, -2.5],
    ..YARD
};
const GROUND: Shot =
    Shot { name: "ground", only: Some("Sol"), from: [0.0, 2.0, 1.0], at: [0.0; 3], ..SIGNS };
const CRATE: Shot = Shot {
    name: "crate",
    only: Some("Caisse"),
    from: [2.0, 1.5, -1.0],
    at: [3.0, 0.5, -2.5],
    ..SIGNS
};
const TENTACLE: Shot = Shot {
    name: "skinned",
    only: Some("Squelette"),
    from: [0.6, 1.2, 2.2],
    at: [0.6, 0.9, -0.6],
    seconds: 0.9,
    tolerance: UNTEXTURED,
    ..YARD
};
const SLIME: Shot = Shot {
    name: "morphing",
    only: Some("Slime"),
    from: [0.0, 1.2, 5.0],
    at: [0.0, 0.5, 2.6],
    ..TENTACLE
};

fn shoot(stage: &mut Stage, model: &Handle<Gltf>, shot: Shot) -> Picture {
    let (scene, clips) =
        (stage.asset(model).scenes[0].clone(), stage.asset(model).animations.clone());
    // First, as Bevy may not morph a mesh that was out of view when it was spawned.
    stage.look(shot.from.into(), shot.at.into());
    let root = stage.spawn(scene);
    stage.pose(root, &clips, shot.seconds);
    if let Some(only) = shot.only {
        let only = stage.named(root, only).id();
        stage.world_mut().entity_mut(root).insert(Visibility::Hidden);
        stage.world_mut().entity_mut(only).insert(Visibility::Visible);
    }
    for entity in stage.descendants(root) {
        if let Some(handle) = stage.world().get::<MeshMaterial3d<StandardMaterial>>(entity) {
            let mut material = stage.asset(handle).clone();
            (shot.spoil)(&mut material);
            let material =
                MeshMaterial3d(stage.world_mut().add_asset::<StandardMaterial>(material));
            stage.world_mut().entity_mut(entity).insert(material);
        }
    }
    let picture = stage.picture();
    stage.world_mut().despawn(root);
    picture
}

/// One test, so that each shader is compiled once.
#[test]
fn static_skinned_and_morphing_models_look_as_from_bevys_loader() {
    let project = Project::new();
    project.copy(COURTYARD, "sources/source.glb").copy(COURTYARD, "assets/yard.glb");
    for target in TARGETS {
        project.cook(&format!("sources/{target}"), &["--target", target, "--loose"]);
    }
    let stage = &mut Stage::new(LysaPlugin::new().mount(project.path("sources")));
    let source = stage.load("source.glb");
    let cooked = TARGETS.map(|target| {
        let loader = stage.server();
        let loader = loader.load_builder().with_settings(|settings: &mut GltfLoaderSettings| {
            let sampler =
                ImageSamplerDescriptor { lod_max_clamp: 0.0, ..ImageSamplerDescriptor::linear() };
            settings.default_sampler = Some(sampler);
        });
        stage.outcome(loader.load(format!("{target}/yard.glb"))).unwrap()
    });

    let wrong: [(Shot, &str); 6] = [
        (Shot { spoil: |m| m.base_color = m.base_color.darker(0.1), ..YARD }, "darker colours"),
        (
            Shot { spoil: |m| m.cull_mode = StandardMaterial::default().cull_mode, ..SIGNS },
            "no mirroring",
        ),
        (Shot { spoil: |m| m.normal_map_texture = None, ..GROUND }, "no normal map"),
        (Shot { spoil: |m| m.metallic_roughness_texture = None, ..CRATE }, "no roughness map"),
        (Shot { seconds: TENTACLE.seconds + 1.0 / 24.0, ..TENTACLE }, "one frame later"),
        (Shot { seconds: SLIME.seconds + 1.0 / 24.0, ..SLIME }, "one frame later"),
    ];
    let mut faults = Vec::new();
    for (shot, (spoilt, how)) in
        [YARD, SIGNS, GROUND, CRATE, TENTACLE, SLIME].into_iter().zip(wrong)
    {
        let expected = shoot(stage, &source, shot);
        expected.save(&format!("{}-source", shot.name));
        let ours = cooked.iter().zip(TARGETS).map(|(model, target)| (model, shot, target, true));
        for (model, shot, case, must_agree) in ours.chain([(&cooked[1], spoilt, how, false)]) {
            let picture = shoot(stage, model, shot);
            picture.save(&format!("{}-{case}", shot.name));
            let difference = picture.difference(&expected);
            println!("{}, {case}: {difference:?}", shot.name);
            if difference.is_within(shot.tolerance) != must_agree {
                faults.push(format!("{}, {case}", shot.name));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:?}; the pictures are in target/tmp");

    let with_mips = stage.load("desktop/yard.assets");
    let difference = shoot(stage, &with_mips, YARD).difference(&shoot(stage, &source, YARD));
    println!("yard, with mips: {difference:?}");
    assert!(difference.is_within(WITH_MIPS));
}

#[test]
fn a_reloaded_image_changes_in_its_small_mips_too() {
    let project = Project::new();
    project.write("assets/asset-cook.json", r#"{"version":1,"textures":[{"match":"wall.png"}]}"#);
    project.paint("assets/wall.png", [512, 512], [255, 0, 0, 255]);
    let mut stage = Stage::new(LysaPlugin::new().mount(project.cook("cooked", &["--loose"])));
    let wall = stage.load::<Image>("wall.png");
    let material = StandardMaterial { unlit: true, ..wall.clone().into() };
    let world = stage.world_mut();
    let square = Mesh3d(world.add_asset(Rectangle::default()));
    let material = MeshMaterial3d(world.add_asset::<StandardMaterial>(material));
    world.spawn((square, material));
    stage.look(Vec3::Z * 10.0, Vec3::ZERO);
    let middle = |picture: Picture| picture.pixels()[256 * 128 + 128].map(|value| value > 128);
    assert_eq!(middle(stage.picture()), [true, false, false, true]);

    let red = stage.asset(&wall).data.clone();
    project.paint("assets/wall.png", [512, 512], [0, 0, 255, 255]).cook("cooked", &["--loose"]);
    stage.until(|game| game.asset(&wall).data != red);
    assert_eq!(middle(stage.picture()), [false, false, true, true]);
}

//! Drawing off screen, and comparing pictures.

use std::path::Path;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy_lysa::LysaPlugin;

use crate::headless::{Game, watching, windowless};

const SIDE: u32 = 256;

/// A game with a renderer, a camera and a sun.
#[derive(Deref, DerefMut)]
pub struct Stage {
    #[deref]
    game: Game,
    camera: Entity,
    canvas: Handle<Image>,
}

#[derive(Resource)]
struct Taken(Image);

impl Stage {
    pub fn new(layers: LysaPlugin) -> Self {
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let mut app = App::new();
        app.add_plugins((layers, windowless().set(renderer).set(watching())))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
            .add_observer(|taken: On<ScreenshotCaptured>, mut commands: Commands| {
                commands.insert_resource(Taken(taken.image.clone()));
            });
        let mut game = Game::start(app);
        let world = game.world_mut();
        let canvas = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let canvas = world.add_asset(canvas);
        let target = RenderTarget::Image(canvas.clone().into());
        let camera = world.spawn((Camera3d::default(), target, Tonemapping::None, Msaa::Off)).id();
        let sun = Transform::from_xyz(-2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y);
        world.spawn((DirectionalLight { illuminance: 2500.0, ..default() }, sun));
        Self { game, camera, canvas }
    }

    pub fn look(&mut self, from: Vec3, at: Vec3) {
        let place = Transform::from_translation(from).looking_at(at, Vec3::Y);
        self.game.world_mut().entity_mut(self.camera).insert(place);
    }

    /// Once every shader is compiled, and two pictures in a row are the same.
    pub fn picture(&mut self) -> Picture {
        let (canvas, mut last) = (self.canvas.clone(), None::<Image>);
        self.until(|game| {
            game.world_mut().spawn(Screenshot::image(canvas.clone()));
            game.until(|game| game.world().contains_resource::<Taken>());
            let Taken(taken) = game.world_mut().remove_resource().unwrap();
            let pipelines = game.sub_app(RenderApp).world().resource::<PipelineCache>();
            let is_same = last.as_ref().is_some_and(|last| last.data == taken.data);
            last = Some(taken);
            is_same && pipelines.waiting_pipelines().next().is_none()
        });
        Picture(last.unwrap())
    }
}

pub struct Picture(pub Image);

/// Over the pixels that are not black in both pictures, each by its worst channel, in sRGB of 0 to 255.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub mean: f32,
    /// The share of them that differ by over 48.
    pub far: f32,
}

impl Picture {
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.data.as_ref().unwrap().as_chunks().0
    }

    pub fn difference(&self, other: &Self) -> Difference {
        assert_eq!(self.0.size(), other.0.size());
        let pairs = self.pixels().iter().zip(other.pixels());
        let drawn = pairs.filter(|(a, b)| a[..3] != [0; 3] || b[..3] != [0; 3]);
        let worst =
            |(a, b): (&[u8; 4], &[u8; 4])| (0..3).map(|c| a[c].abs_diff(b[c])).max().unwrap();
        let errors: Vec<u8> = drawn.map(worst).collect();
        assert!(errors.len() > self.pixels().len() / 50, "next to nothing was drawn");
        let mean = |of: fn(&u8) -> f32| errors.iter().map(of).sum::<f32>() / errors.len() as f32;
        Difference { mean: mean(|&error| error.into()), far: mean(|&error| (error > 48).into()) }
    }

    /// Into `target/tmp`, to be looked at.
    pub fn save(&self, name: &str) {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        self.0.clone().try_into_dynamic().unwrap().to_rgb8().save(file).unwrap();
    }
}

impl Difference {
    pub fn is_within(self, tolerance: Self) -> bool {
        self.mean <= tolerance.mean && self.far <= tolerance.far
    }
}

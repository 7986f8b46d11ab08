//! Runs the game without a window, and saves a picture of it a moment after the scene appears.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

const FRAME_TIME: Duration = Duration::from_millis(100);
const FRAMES_BEFORE_PICTURE: u32 = 9;

pub fn add_plugins(app: &mut App, file: String) {
    let windows =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(DefaultPlugins.set(windows).set(renderer).disable::<WinitPlugin>())
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_millis(10)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_TIME));

    let canvas = Image::new_target_texture(640, 360, TextureFormat::Rgba8UnormSrgb, None);
    let canvas = app.world_mut().add_asset(canvas);
    let target = RenderTarget::Image(canvas.clone().into());
    app.add_observer(move |camera: On<Add, Camera3d>, mut commands: Commands| {
        commands.entity(camera.entity).insert(target.clone());
    });

    let take_picture = move |mut commands: Commands, mut frames: Local<u32>| {
        *frames += 1;
        if *frames == FRAMES_BEFORE_PICTURE {
            let mut picture = commands.spawn(Screenshot::image(canvas.clone()));
            picture.observe(save_to_disk(file.clone())).observe(exit);
        }
    };
    app.add_systems(Update, take_picture.run_if(any_with_component::<AnimationGraphHandle>));
}

fn exit(_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}

//! The courtyard from a lazy pack, behind a loading bar, with a folder of mods over it.
//!
//! The arrow keys walk round it, and the space bar stops and starts what moves.
//! `--screenshot FILE.png` opens no window, and saves one picture.

mod screenshot;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_lysa::{LazyPacks, LysaPlugin, PackFailed, PackReady};

const PACK: &str = "courtyard";
const MIDDLE: Vec3 = Vec3::new(0.0, 0.8, 0.0);

#[derive(Resource)]
struct Courtyard {
    model: Handle<Gltf>,
    banner: Handle<Image>,
}

#[derive(Component)]
struct LoadingScreen;

#[derive(Component)]
struct LoadingBar;

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins(LysaPlugin::new().optional("mods").packs("build"));
    match std::env::args().skip_while(|argument| argument != "--screenshot").nth(1) {
        Some(file) => screenshot::add_plugins(&mut app, file),
        None => _ = app.add_plugins(DefaultPlugins),
    }
    app.insert_resource(ClearColor(Color::srgb(0.55, 0.66, 0.8)))
        .add_systems(Startup, show_loading_screen)
        .add_systems(Update, (fill_bar, walk_round, pause))
        .add_systems(Update, enter.run_if(resource_exists::<Courtyard>))
        .add_observer(load_courtyard)
        .add_observer(play_clips)
        .add_observer(|_: On<PackFailed>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::error());
        })
        .run()
}

fn show_loading_screen(mut commands: Commands, assets: Res<AssetServer>, packs: Res<LazyPacks>) {
    packs.request(PACK);
    let bar = |color: Color| {
        let material = StandardMaterial { base_color: color, unlit: true, ..default() };
        (Mesh3d(assets.add(Rectangle::new(1.0, 0.04).into())), MeshMaterial3d(assets.add(material)))
    };
    commands.spawn((
        Camera3d::default(),
        Tonemapping::AcesFitted,
        AmbientLight { brightness: 500.0, ..default() },
        Transform::from_xyz(0.0, 3.6, 7.6).looking_at(MIDDLE, Vec3::Y),
        children![(
            LoadingScreen,
            bar(Color::BLACK),
            Transform::from_xyz(0.0, 0.0, -2.0),
            children![(LoadingBar, bar(Color::WHITE))],
        )],
    ));
}

fn fill_bar(packs: Res<LazyPacks>, mut bar: Single<&mut Transform, With<LoadingBar>>) {
    let share = packs.status(PACK).progress();
    bar.translation = Vec3::new((share - 1.0) / 2.0, 0.0, 0.001);
    bar.scale.x = share;
}

fn load_courtyard(ready: On<PackReady>, mut commands: Commands, assets: Res<AssetServer>) {
    if ready.name == PACK {
        // The boot pack has a banner, and `mods/banner.png` replaces it.
        let (model, banner) = (assets.load("models/courtyard.glb"), assets.load("banner.png"));
        commands.insert_resource(Courtyard { model, banner });
    }
}

fn enter(
    mut commands: Commands,
    assets: Res<AssetServer>,
    models: Res<Assets<Gltf>>,
    courtyard: Res<Courtyard>,
    screen: Single<Entity, With<LoadingScreen>>,
) {
    let is_whole =
        assets.is_loaded_with_dependencies(&courtyard.model) && assets.is_loaded(&courtyard.banner);
    let Some(model) = models.get(&courtyard.model).filter(|_| is_whole) else { return };
    commands.entity(*screen).despawn();
    commands.spawn(WorldAssetRoot(model.scenes[0].clone()));
    commands.spawn((
        DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-3.0, 8.0, 6.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(assets.add(Rectangle::new(2.0, 1.0).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(courtyard.banner.clone()))),
        Transform::from_xyz(0.0, 3.0, -4.0),
    ));
}

/// Each thing that moves has a player, and a clip does nothing to the things that it does not name.
fn play_clips(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    assets: Res<AssetServer>,
    models: Res<Assets<Gltf>>,
    courtyard: Res<Courtyard>,
    mut players: Query<(Entity, &mut AnimationPlayer)>,
) {
    let Some(model) = models.get(&courtyard.model) else { return };
    let (graph, clips) = AnimationGraph::from_clips(model.animations.clone());
    let graph = AnimationGraphHandle(assets.add(graph));
    for (entity, mut player) in &mut players {
        commands.entity(entity).insert(graph.clone());
        for &clip in &clips {
            player.play(clip).repeat();
        }
    }
}

fn walk_round(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
) {
    let [left, right] = [KeyCode::ArrowLeft, KeyCode::ArrowRight].map(|key| keys.pressed(key));
    let angle = (f32::from(right) - f32::from(left)) * time.delta_secs();
    camera.rotate_around(MIDDLE, Quat::from_rotation_y(angle));
}

fn pause(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    if keys.just_pressed(KeyCode::Space) {
        time.toggle();
    }
}

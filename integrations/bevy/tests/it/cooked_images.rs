//! Images that are KTX2 under their source's name.

use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageArrayLayout, ImageLoaderSettings,
    ImageSampler,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AstcBlock, AstcChannel, TextureFormat as Format, TextureViewDimension,
};
use bevy_lysa::LysaPlugin;

use crate::headless::{Game, unstarted};
use crate::project::Project;

const ORANGE: [u8; 4] = [250, 130, 20, 255];

const RULES: &str = r#"{"version": 1, "textures": [
    {"match": "*.{png,hdr}"},
    {"match": "bumps.png", "mode": "normal", "format": "bc5"},
    {"match": "sky.hdr", "cube": true}
]}"#;

const LINEAR_META: &str = r#"(meta_format_version: "1.0", asset: Load(
    loader: "bevy_image::image_loader::ImageLoader",
    settings: (format: FromExtension, is_srgb: false, sampler: Default, asset_usage: ("MAIN_WORLD")),
))"#;

fn game(target: &str, support: CompressedImageFormats) -> (Game, Project) {
    let project = Project::new();
    for name in ["wall", "data", "tiles", "with-meta"] {
        project.paint(&format!("assets/{name}.png"), [64, 32], ORANGE);
    }
    project.paint("assets/odd.png", [30, 10], ORANGE).paint(
        "assets/bumps.png",
        [32, 32],
        [128, 128, 255, 255],
    );
    // Each pixel is 2.0 in red, green and blue.
    let pixels = [128, 128, 128, 130].repeat(64 * 32);
    project.write(
        "assets/sky.hdr",
        [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n", &pixels[..]].concat(),
    );
    project.write("assets/asset-cook.json", RULES).write("assets/with-meta.png.meta", LINEAR_META);
    let layers = LysaPlugin::new().packs(project.cook("build", &["--target", target]));
    let mut app = unstarted(layers, default());
    app.insert_resource(CompressedImageFormatSupport(support));
    (Game::start(app), project)
}

fn image(game: &mut Game, path: &'static str, settings: fn(&mut ImageLoaderSettings)) -> Image {
    let handle = game.server().load_builder().with_settings(settings).load(path);
    let handle = game.outcome::<Image>(handle).unwrap();
    game.asset(&handle).clone()
}

fn format_and_levels(image: &Image) -> (Format, u32) {
    (image.texture_descriptor.format, image.texture_descriptor.mip_level_count)
}

#[track_caller]
fn assert_all_near(image: &Image, texel: &[u8]) {
    let mut bytes = image.data.as_ref().unwrap().iter().zip(texel.iter().cycle());
    assert!(bytes.all(|(got, &wanted)| got.abs_diff(wanted) <= 3), "{:?}", &image.data);
}

#[test]
fn they_keep_their_blocks_and_mips_and_take_bevys_settings() {
    let (game, _project) = &mut game("desktop", CompressedImageFormats::BC);
    let wall = image(game, "wall.png", |settings| settings.sampler = ImageSampler::nearest());
    assert_eq!(format_and_levels(&wall), (Format::Bc7RgbaUnormSrgb, 7));
    assert_eq!((wall.size(), wall.sampler), (UVec2::new(64, 32), ImageSampler::nearest()));
    let data = image(game, "data.png", |settings| settings.is_srgb = false);
    assert_eq!(format_and_levels(&data), (Format::Bc7RgbaUnorm, 7));
    let with_meta = image(game, "with-meta.png", |_| {});
    assert_eq!(format_and_levels(&with_meta), (Format::Bc7RgbaUnorm, 7));
    assert_eq!(format_and_levels(&image(game, "bumps.png", |_| {})), (Format::Bc5RgUnorm, 6));

    let sky = image(game, "sky.hdr", |_| {});
    assert_eq!(sky.texture_descriptor.format, Format::Bc6hRgbUfloat);
    assert_eq!(sky.texture_descriptor.array_layer_count(), 6);
    assert_eq!(sky.texture_view_descriptor.unwrap().dimension, Some(TextureViewDimension::Cube));

    let odd = image(game, "odd.png", |_| {});
    assert_eq!(
        (odd.size(), format_and_levels(&odd)),
        (UVec2::new(30, 10), (Format::Rgba8UnormSrgb, 5))
    );
    assert_all_near(&odd, &ORANGE);

    let tiles = image(game, "tiles.png", |settings| {
        settings.array_layout = Some(ImageArrayLayout::GridCount { columns: 4, rows: 2 });
    });
    assert_eq!((tiles.size(), tiles.texture_descriptor.array_layer_count()), (UVec2::splat(16), 8));
    assert_all_near(&tiles, &ORANGE);
}

#[test]
fn what_the_gpu_lacks_is_decoded_with_its_mips() {
    let (desktop, _project) = &mut game("desktop", CompressedImageFormats::ASTC_LDR);
    let wall = image(desktop, "wall.png", |_| {});
    assert_eq!(format_and_levels(&wall), (Format::Rgba8UnormSrgb, 7));
    assert_eq!(wall.data.as_ref().unwrap().len(), 4 * (2048 + 512 + 128 + 32 + 8 + 2 + 1));
    assert_all_near(&wall, &ORANGE);
    let bumps = image(desktop, "bumps.png", |_| {});
    assert_eq!(format_and_levels(&bumps), (Format::Rg8Unorm, 6));
    assert_all_near(&bumps, &[128]);
    let sky = image(desktop, "sky.hdr", |_| {});
    let color = sky.get_color_at_3d(0, 0, 5).unwrap().to_linear();
    assert!(sky.texture_descriptor.format == Format::Rgba16Float && (color.red - 2.0).abs() < 0.05);

    let (mobile, _project) = &mut game("mobile", CompressedImageFormats::ASTC_LDR);
    let astc = Format::Astc { block: AstcBlock::B4x4, channel: AstcChannel::UnormSrgb };
    assert_eq!(format_and_levels(&image(mobile, "wall.png", |_| {})), (astc, 7));
    assert_eq!(image(mobile, "sky.hdr", |_| {}).texture_descriptor.format, Format::Rgb9e5Ufloat);
}

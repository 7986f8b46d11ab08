use std::path::PathBuf;

use clap::Parser;
use lysa_cli_support::{Overwrite, Shell};

const EXAMPLES: &str = "Examples:
  assets-view inn.assets -o inn.png
  assets-view inn.assets -o door.png --clip Open --time 0.5 --yaw 30 --zoom 2
  assets-view fox.assets -o run.gif --clip Run --size 480x300
  assets-view inn.assets -o shot.png --camera --lights
  assets-view app://res/models/inn.assets --from game.rpack -o inn.png
  assets-view env/sky.hdr --from game.rpack -o sky.png --panorama --exposure -1

It needs no window. Without a GPU, install a software driver such as Debian's mesa-vulkan-drivers.
WGPU_BACKEND=vulkan, metal, dx12 or gl chooses the back end.";

/// Renders a Lysa .assets scene to a picture or an animation, framed automatically, or shows a texture
#[derive(Parser)]
#[command(name = "assets-view", version, arg_required_else_help = true, after_help = EXAMPLES)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// The .assets, cooked image, KTX2 or DDS file, or with --from its name in the pack
    #[arg(required_unless_present = "completions")]
    pub file: Option<PathBuf>,
    /// The PNG or GIF to write
    #[arg(short, long, value_name = "OUT.png", required_unless_present = "completions")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Read the file from this .rpack, zip or folder
    #[arg(long, value_name = "PACK")]
    pub from: Option<PathBuf>,
    /// Play the clip of this name or number: all of it, unless --time picks a moment. Repeat it to play several together
    #[arg(long = "clip", value_name = "NAME")]
    pub clips: Vec<String>,
    /// The moment in the clip; past its end, the last pose holds [default clip: the first]
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    pub time: Option<f32>,
    /// Frames a second, when a whole clip is played
    #[arg(long, default_value_t = 25, value_parser = clap::value_parser!(u16).range(1..=50))]
    pub fps: u16,
    /// Draw what Lysa sees in the file, not the whole model
    #[arg(long, conflicts_with_all = ["camera", "lights"])]
    pub lysa: bool,
    /// Look through the file's first camera, or the camera or node of this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["yaw", "pitch", "zoom"])]
    pub camera: Option<Option<String>>,
    /// Light the scene with the file's own lights, exposed automatically
    #[arg(long)]
    pub lights: bool,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = size)]
    pub size: [u32; 2],
    /// How far the camera goes round to the right; at 0 it looks along -Z
    #[arg(long, value_name = "DEGREES", default_value_t = 20.0, value_parser = finite)]
    pub yaw: f32,
    /// How far the camera looks down
    #[arg(long, value_name = "DEGREES", default_value_t = 20.0, value_parser = finite)]
    pub pitch: f32,
    /// Magnify the middle of the picture
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = zoom)]
    pub zoom: f32,
    /// Show this mip level of a texture, counted from 0 [default: what suits the picture's size]
    #[arg(long, value_name = "N", help_heading = "Textures")]
    pub level: Option<u32>,
    /// Show a cube map as a panorama, not as a cross
    #[arg(long, help_heading = "Textures")]
    pub panorama: bool,
    /// Brighten a texture, or with a negative number darken it; each stop doubles the light
    #[arg(long, value_name = "STOPS", value_parser = finite, help_heading = "Textures")]
    pub exposure: Option<f32>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,
}

impl Arguments {
    pub fn has_model_options(&self) -> bool {
        !self.clips.is_empty()
            || self.time.is_some()
            || self.camera.is_some()
            || self.lysa
            || self.lights
    }

    pub fn has_texture_options(&self) -> bool {
        self.level.is_some() || self.exposure.is_some() || self.panorama
    }
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

fn zoom(text: &str) -> Result<f32, &'static str> {
    let in_range = |factor: &f32| (0.01..=1000.0).contains(factor);
    text.parse().ok().filter(in_range).ok_or("expected a factor from 0.01 to 1000")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or("expected two numbers from 1 to 8192, such as 1280x720")
}

use std::path::PathBuf;

use clap::Parser;

const EXAMPLES: &str = "Examples:
  assets-view inn.assets -o inn.png
  assets-view inn.assets -o door.png --clip Open --time 0.5 --yaw 30 --zoom 2
  assets-view app://res/models/inn.assets --from game.rpack -o inn.png

It needs no window. Without a GPU, install a software driver such as Debian's mesa-vulkan-drivers.
WGPU_BACKEND=vulkan, metal, dx12 or gl chooses the back end.";

/// Renders a Lysa .assets scene to a PNG, framed automatically
#[derive(Parser)]
#[command(name = "assets-view", version, arg_required_else_help = true, after_help = EXAMPLES)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// The .assets file, or with --from its name in the pack
    #[arg(required_unless_present = "completions")]
    pub file: Option<PathBuf>,
    /// The PNG to write
    #[arg(short, long, value_name = "OUT.png", required_unless_present = "completions")]
    pub output: Option<PathBuf>,
    /// Read the file from this .rpack, zip or folder
    #[arg(long, value_name = "PACK")]
    pub from: Option<PathBuf>,
    /// Pose the scene with this clip. Repeat it to play several together
    #[arg(long = "clip", value_name = "NAME")]
    pub clips: Vec<String>,
    /// The moment in the clip; past its end, the last pose holds [default clip: the first]
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    pub time: Option<f32>,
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
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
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

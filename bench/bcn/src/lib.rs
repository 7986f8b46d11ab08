//! Our encoder and its peers behind one signature, each on one thread with equal channel weights.

use bcn_encode::{Format, Quality};
use ctt_bc7enc_rdo::bindings::bc7e_compress_block_params as Bc7eSettings;
use ctt_bc7f::bindings::{cPackBC7FlagDefault, cPackBC7FlagDefaultFaster};
pub use samples::Surface;

pub const OURS: &str = "bcn-encode";

type Encode = dyn Fn(Surface<'_>, &mut [u8]);

pub struct Contender {
    pub encoder: &'static str,
    pub preset: String,
    pub encode: Box<Encode>,
}

impl Contender {
    fn new(
        encoder: &'static str,
        preset: &str,
        encode: impl Fn(Surface<'_>, &mut [u8]) + 'static,
    ) -> Self {
        Self { encoder, preset: preset.to_owned(), encode: Box::new(encode) }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.encoder, self.preset).trim_end().to_owned()
    }
}

/// Our five qualities in order, each with the peer that it is meant to match, if it has one.
pub fn pairings(format: Format) -> [(Contender, Option<Contender>); 5] {
    use Quality::{Balanced, Best, Fast, Fastest, High};
    [Fastest, Fast, Balanced, High, Best].map(|quality| {
        let peer = match (format, quality) {
            (Format::Bc7, Fastest) => Some(bc7f("faster", cPackBC7FlagDefaultFaster)),
            (Format::Bc7, Fast) => Some(bc7f("default", cPackBC7FlagDefault)),
            (Format::Bc7, Balanced) => Some(bc7e_veryfast()),
            (Format::Bc7, High) => Some(bc7e("basic", ctt_bc7enc_rdo::params_init_basic)),
            (Format::Bc7, Best) => Some(bc7e("veryslow", ctt_bc7enc_rdo::params_init_veryslow)),
            (Format::Bc1, Fast) => Some(intel(intel_tex_2::bc1::compress_blocks_into)),
            (Format::Bc3, Fast) => Some(intel(intel_tex_2::bc3::compress_blocks_into)),
            (_, Balanced) => Some(dds("fast", format, dds::CompressionQuality::Fast)),
            (Format::Bc1 | Format::Bc3, High) => {
                Some(dds("normal", format, dds::CompressionQuality::Normal))
            }
            _ => None,
        };
        (ours(format, quality), peer)
    })
}

pub fn bc7e_veryfast() -> Contender {
    bc7e("veryfast", ctt_bc7enc_rdo::params_init_veryfast)
}

fn ours(format: Format, quality: Quality) -> Contender {
    Contender::new(OURS, &format!("{quality:?}"), move |Surface { rgba, width, height }, out| {
        bcn_encode::encode_into(rgba, width, height, format, quality, out).expect("sizes match");
    })
}

fn bc7f(preset: &str, flags: u32) -> Contender {
    Contender::new("bc7f", preset, move |surface, out| {
        by_block_rows(surface, out, |blocks, out| {
            ctt_bc7f::compress_blocks_into(bytemuck::cast_slice(blocks), out, flags);
        });
    })
}

fn bc7e(preset: &str, settings: fn(bool) -> Bc7eSettings) -> Contender {
    let perceptual = false;
    let settings = settings(perceptual);
    Contender::new("bc7e", preset, move |surface, out| {
        let mut words = vec![0; surface.width as usize / 2];
        by_block_rows(surface, out, |blocks, out| {
            ctt_bc7enc_rdo::compress_blocks(&mut words, blocks, &settings);
            out.copy_from_slice(bytemuck::cast_slice(&words));
        });
    })
}

/// Regroups each row of blocks into runs of 16 pixels, which is how the BC7 peers take them.
fn by_block_rows(surface: Surface<'_>, out: &mut [u8], mut encode: impl FnMut(&[u32], &mut [u8])) {
    let across = surface.width as usize / 4;
    let mut blocks = vec![0_u32; 16 * across];
    let strips = surface.rgba.as_chunks::<16>().0.chunks_exact(4 * across);
    for (strip, out) in strips.zip(out.chunks_exact_mut(16 * across)) {
        for (x, block) in
            bytemuck::cast_slice_mut::<_, [[u8; 16]; 4]>(&mut blocks).iter_mut().enumerate()
        {
            *block = [0, 1, 2, 3].map(|y| strip[y * across + x]);
        }
        encode(&blocks, out);
    }
}

fn intel(compress: fn(&intel_tex_2::RgbaSurface<'_>, &mut [u8])) -> Contender {
    Contender::new("Intel ISPC", "", move |Surface { rgba, width, height }, out| {
        compress(&intel_tex_2::RgbaSurface { data: rgba, width, height, stride: 4 * width }, out);
    })
}

fn dds(preset: &str, format: Format, quality: dds::CompressionQuality) -> Contender {
    let format = match format {
        Format::Bc1 => dds::Format::BC1_UNORM,
        Format::Bc2 => dds::Format::BC2_UNORM,
        Format::Bc3 => dds::Format::BC3_UNORM,
        Format::Bc4 => dds::Format::BC4_UNORM,
        Format::Bc5 => dds::Format::BC5_UNORM,
        _ => dds::Format::BC7_UNORM,
    };
    let mut options = dds::EncodeOptions::default();
    options.quality = quality;
    options.error_metric = dds::ErrorMetric::Uniform;
    options.parallel = false;
    Contender::new("dds", preset, move |Surface { rgba, width, height }, mut out| {
        let view =
            dds::ImageView::new(rgba, dds::Size::new(width, height), dds::ColorFormat::RGBA_U8);
        dds::encode(&mut out, view.expect("sizes match"), format, None, &options).expect("it fits");
    })
}

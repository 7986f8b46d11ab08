use std::io::{Seek, Write};

use anyhow::{Context, Error, Result};
use bcn_encode::Texture;
use lysa_cli_support::{Kind, catch_interrupts, count_bar};
use lysa_texture_build::{EncodeError, Hooks, Plan};

use super::arguments::{Arguments, Choices, Container};
use super::report;
use crate::files::read;

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let Arguments { input, output, overwrite, .. } = arguments;
    let Choices { container, format, recipe, settings } = arguments.choices();
    let file = read(input)?;
    let interrupted = catch_interrupts()?;
    let kind = match container {
        Container::Ktx2 => Kind::KTX2,
        Container::Dds => Kind::DDS,
    };
    let mut out = overwrite.create(output, kind, [input])?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build();
    let threads = threads.context("cannot start the threads; ask for fewer with -t")?;

    let sources = |_| Ok(file.as_slice().into());
    let undecodable =
        |fault| Error::new(fault).context(format!("cannot decode {}", input.display()));
    let plan = threads.install(|| Plan::new(&[recipe], &sources, settings));
    let plan = plan.map_err(|mut faults| undecodable(faults.remove(0)))?;
    let image = &plan.images[0];

    let bar = count_bar().with_message("blocks");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let (progress, cancel) = (Some(&progress as _), Some(&*interrupted));
    let hooks = Hooks { progress, cancel, measure: arguments.psnr, ..Hooks::default() };
    let made = threads.install(|| {
        plan.encode(&sources, hooks, &mut |stored, levels| {
            let (space, levels) = (stored.color_space(), levels.iter().copied());
            let texture = Texture::new(format, space, image.width, image.height, levels)?;
            match container {
                Container::Ktx2 => texture.write_ktx2(&mut out),
                Container::Dds => texture.write_dds(&mut out),
            }?;
            anyhow::Ok(out.stream_position()?)
        })
    });
    drop(bar);
    let stats = made.map_err(|error| match error {
        EncodeError::Source(fault) => undecodable(fault),
        EncodeError::Write(cause) => cause.context(format!("cannot write {}", output.display())),
        EncodeError::Cancelled => Error::msg("interrupted"),
    })?;
    out.commit()?;

    report::warn(arguments, format, image, &stats[0]);
    Ok(report::print(stdout, arguments, format, image, &stats[0])?)
}

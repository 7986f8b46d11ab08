//! Which inputs go to which output. Every output is checked before any is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, slice};

use anyhow::{Context, Result};
use lysa_cli_support::{Kind, wrong_usage};
use lysa_texture_build::Container;

use super::arguments::Arguments;

/// One texture to make.
pub struct Job<'a> {
    pub inputs: &'a [PathBuf],
    pub output: PathBuf,
}

impl Job<'_> {
    /// What a message about its source calls it.
    pub fn name(&self) -> &Path {
        if let [input] = self.inputs { input } else { &self.output }
    }
}

pub fn list(arguments: &Arguments, container: Container) -> Result<Vec<Job<'_>>> {
    let (kind, extension) = match container {
        Container::Dds => (Kind::DDS, "dds"),
        _ => (Kind::KTX2, "ktx2"),
    };
    let Arguments { inputs, output, cube, array, .. } = arguments;
    let jobs = match arguments.output_is_folder() {
        true if *array => wrong_usage("--array makes one texture; give its name with -o"),
        true => one_for_each(inputs, output, extension),
        false if inputs.len() == 1 || *cube || *array => {
            vec![Job { inputs, output: output.clone() }]
        }
        false => wrong_usage("several inputs need --cube, --array, or a folder as the output"),
    };

    // Only an input of the same length can be the same file, which spares comparing every pair.
    let length = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.len());
    let mut inputs_by_length = HashMap::<_, Vec<_>>::new();
    inputs.iter().for_each(|input| inputs_by_length.entry(length(input)).or_default().push(input));
    for Job { output, .. } in &jobs {
        let alike = inputs_by_length.get(&length(output)).into_iter().flatten();
        arguments.overwrite.check(output, kind, alike)?;
    }
    if arguments.output_is_folder() {
        fs::create_dir_all(output)
            .with_context(|| format!("cannot create {}", output.display()))?;
    }
    Ok(jobs)
}

fn one_for_each<'a>(inputs: &'a [PathBuf], folder: &Path, extension: &str) -> Vec<Job<'a>> {
    let mut taken = HashMap::new();
    let job = |input: &'a PathBuf| {
        let name = Path::new(input.file_name().unwrap_or_default()).with_extension(extension);
        let output = folder.join(&name);
        // Windows and macOS do not tell letter cases apart.
        if let Some(other) = taken.insert(name.to_string_lossy().to_lowercase(), input) {
            let [other, input, output] = [other, input, &output].map(|path| path.display());
            wrong_usage(format_args!("{other} and {input} would both become {output}"));
        }
        Job { inputs: slice::from_ref(input), output }
    };
    inputs.iter().map(job).collect()
}

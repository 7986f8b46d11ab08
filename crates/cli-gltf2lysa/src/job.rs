//! One conversion, from opening the input to replacing the outputs.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lysa_convert::{Blob, Conversion, DiskFiles, Error, Hooks, Loss, Report};
use lysa_pack::Replacement;

use crate::arguments::Arguments;
use crate::{depfile, json, messages};

pub struct Job<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub arguments: &'a Arguments,
}

impl Job<'_> {
    pub fn run(&self) -> Result<()> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.arguments.threads.into()).build();
        pool.context("cannot start the threads; try a smaller -t")?.install(|| self.convert())
    }

    fn convert(&self) -> Result<()> {
        let started = Instant::now();
        let model = Blob::open(self.input)
            .with_context(|| format!("cannot read {}", self.input.display()))?;
        // Begun now, so that a fault in one of them is known before the long work.
        let mut output = Replacement::create(self.output)?.write_behind();
        let report_file = self.arguments.report.as_ref().map(Replacement::create).transpose()?;
        let depfile = self.arguments.depfile.as_ref().map(Replacement::create).transpose()?;

        let (conversion, inputs) = self.prepare(model)?;
        self.refuse_to_overwrite(&inputs)?;
        let rule = depfile.as_ref().map(|_| depfile::rule(self.output, &inputs)).transpose()?;
        messages::losses(conversion.losses(), self.arguments);
        if let Err(refusal) = self.judge(conversion.losses()) {
            finish(report_file, &json::report(self, conversion.losses(), None))?;
            return Err(refusal);
        }

        let report = self.write(conversion, &mut output)?;
        messages::notes(&report);
        finish(report_file, &json::report(self, &report.losses, Some(&report)))?;
        finish(depfile, &rule.unwrap_or_default())?;
        output.commit()?;
        if self.arguments.verbose {
            messages::summary(&report, self.output, started.elapsed());
        }
        Ok(())
    }

    /// Also gives every file that the conversion reads, the model first.
    fn prepare(&self, model: Blob) -> Result<(Conversion, Vec<PathBuf>)> {
        let mut files = DiskFiles::beside(self.input)
            .with_context(|| format!("cannot find the folder of {}", self.input.display()))?;
        if let Some(root) = &self.arguments.root {
            files = files.with_root(root).with_context(|| format!("--root {}", root.display()))?;
        }
        let mut side_files = BTreeSet::new();
        let open = |path: &str| {
            files.open(path).inspect(|blob| side_files.extend(blob.path().map(Path::to_owned)))
        };
        let conversion = Conversion::prepare(model, open, &self.arguments.options());
        let conversion = conversion.map_err(|error| self.explain(error))?;
        Ok((conversion, [self.input.to_owned()].into_iter().chain(side_files).collect()))
    }

    fn refuse_to_overwrite(&self, inputs: &[PathBuf]) -> Result<()> {
        let mut claimed: BTreeSet<PathBuf> =
            inputs.iter().filter_map(|path| identity(path)).collect();
        let extras =
            self.arguments.report.iter().chain(&self.arguments.depfile).map(PathBuf::as_path);
        for output in [self.output].into_iter().chain(extras) {
            let is_new = identity(output).is_none_or(|path| claimed.insert(path));
            ensure!(is_new, "{} is also an input, or another output", output.display());
        }
        // `gltf2lysa *.glb` in a folder of two models would destroy the second.
        let extension = self.output.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("glb") || extension.eq_ignore_ascii_case("gltf") {
            bail!("the output {} is named like a model; name it .assets", self.output.display());
        }
        Ok(())
    }

    fn judge(&self, losses: &[Loss]) -> Result<()> {
        let refused = losses.iter().filter(|loss| !self.arguments.allow.contains(&loss.kind));
        let kinds: Vec<&str> = refused.map(|loss| loss.kind.name()).collect();
        ensure!(
            kinds.is_empty() || !self.arguments.strict,
            "{}: --strict refuses the losses above; accept them with --allow {}",
            self.input.display(),
            kinds.join(",")
        );
        Ok(())
    }

    fn write(&self, conversion: Conversion, output: &mut Replacement) -> Result<Report> {
        // It draws on stderr, and only if that is a terminal.
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template(
                "Encoding textures {wide_bar} {percent:>3}% {eta}",
            )?)
            .with_finish(ProgressFinish::AndClear);
        let progress = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        let mut hooks = Hooks::default();
        hooks.progress = Some(&progress);
        conversion.write(output, hooks).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Write(cause) => anyhow!("cannot write {}: {cause}", self.output.display()),
            other => anyhow!("{}: {other}", self.input.display()),
        }
    }
}

fn finish(file: Option<Replacement>, contents: &[u8]) -> Result<()> {
    let Some(mut file) = file else { return Ok(()) };
    file.write_all(contents)
        .with_context(|| format!("cannot write {}", file.target().display()))?;
    Ok(file.commit()?)
}

/// One spelling for a file that may not exist yet, or `None` for a device such as `/dev/null`.
fn identity(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return path.canonicalize().ok().filter(|path| path.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

//! One conversion, from opening the input to replacing the outputs.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lysa_cli_support::{Kind, Replacement, catch_interrupts, count_bar};
use lysa_convert::{Blob, Conversion, DiskFiles, Error, Hooks, Loss, Report};

use crate::arguments::Arguments;
use crate::{depfile, json, messages};

pub struct Job<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub arguments: &'a Arguments,
}

impl Job<'_> {
    pub fn run(&self, stdout: &mut dyn Write) -> Result<()> {
        let started = Instant::now();
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.arguments.threads.into()).build();
        let pool = pool.context("cannot start the threads; try a smaller -t")?;
        let report = pool.install(|| self.convert())?;
        if self.arguments.verbose {
            messages::summary(stdout, &report, self.output, started.elapsed())?;
        }
        Ok(())
    }

    fn convert(&self) -> Result<Report> {
        let Arguments { report: report_path, depfile: depfile_path, overwrite, .. } =
            self.arguments;
        let (conversion, side_files) = self.prepare()?;

        // From here on there are unfinished files, which Ctrl-C must not leave behind.
        let interrupted = catch_interrupts()?;
        // Begun now, so that a fault in one of them is known before the long work.
        self.refuse_mistaken_names()?;
        let inputs = || side_files.iter().map(PathBuf::as_path).chain([self.input]);
        let create = |path: &Path, kind| overwrite.create(path, kind, inputs());
        let mut output = create(self.output, Kind::ASSETS)?.write_behind();
        let report_file = report_path.as_ref().map(|path| create(path, json::KIND)).transpose()?;
        let depfile = depfile_path.as_ref().map(|path| create(path, depfile::KIND)).transpose()?;
        let rules = depfile.as_ref().map(|_| depfile::rules(self.output, self.input, &side_files));
        let rules = rules.transpose()?.unwrap_or_default();

        messages::losses(conversion.losses(), self.arguments);
        if let Err(refusal) = self.judge(conversion.losses()) {
            finish(report_file, &json::report(self.arguments, conversion.losses(), None))?;
            return Err(refusal);
        }
        let report = self.write(conversion, &mut output, &interrupted)?;
        messages::notes(&report);
        finish(report_file, &json::report(self.arguments, &report.losses, Some(&report)))?;
        finish(depfile, &rules)?;
        output.commit()?;
        Ok(report)
    }

    /// Also gives every side file that the conversion reads.
    fn prepare(&self) -> Result<(Conversion, Vec<PathBuf>)> {
        let model = Blob::open(self.input)
            .with_context(|| format!("cannot read {}", self.input.display()))?;
        let mut files = DiskFiles::beside(self.input)
            .with_context(|| format!("cannot find the folder of {}", self.input.display()))?;
        if let Some(root) = &self.arguments.root {
            files = files.with_root(root).with_context(|| format!("--root {}", root.display()))?;
        }
        let mut side_files = BTreeSet::new();
        let open = |path: &str| {
            files.open(path).inspect(|blob| side_files.extend(blob.path().map(Path::to_owned)))
        };
        let conversion = Conversion::prepare(model, open, &self.arguments.options()?);
        Ok((conversion.map_err(|error| self.explain(error))?, Vec::from_iter(side_files)))
    }

    fn refuse_mistaken_names(&self) -> Result<()> {
        let mut claimed = BTreeSet::new();
        let extras =
            self.arguments.report.iter().chain(&self.arguments.depfile).map(PathBuf::as_path);
        for output in [self.output].into_iter().chain(extras) {
            let is_new = identity(output).is_none_or(|path| claimed.insert(path));
            ensure!(is_new, "{} is also another output", output.display());
        }
        // `gltf2lysa --force *.glb` in a folder of two models would destroy the second.
        let extension = self.output.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("glb") || extension.eq_ignore_ascii_case("gltf") {
            bail!("the output {} is named like a model; name it .assets", self.output.display());
        }
        Ok(())
    }

    fn judge(&self, losses: &[Loss]) -> Result<()> {
        let refused = losses.iter().filter(|loss| !self.arguments.allow.contains(&loss.kind));
        let mut kinds: Vec<&str> = refused.map(|loss| loss.kind.name()).collect();
        kinds.dedup();
        ensure!(
            kinds.is_empty() || !self.arguments.strict,
            "{}: --strict refuses the losses above; accept them with --allow {}",
            self.input.display(),
            kinds.join(",")
        );
        Ok(())
    }

    fn write(
        &self,
        conversion: Conversion,
        output: &mut Replacement,
        interrupted: &AtomicBool,
    ) -> Result<Report> {
        let bar = count_bar().with_message("Encoding textures");
        let progress = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        let mut hooks = Hooks::default();
        hooks.progress = Some(&progress);
        hooks.cancel = Some(interrupted);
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

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Error, Result, bail};
use lysa_cli_support::{Replacement, catch_interrupts, count_bar, counted, printable, tell};
use lysa_texture_build::{Hooks, TextureError, TextureOptions, TexturePlan};

use super::arguments::{Arguments, rdo_fault};
use super::jobs::{self, Job};
use super::report::Report;
use crate::files::read;

/// Each texture uses every thread that it can, so a few at once keep them all busy.
const MOST_IN_FLIGHT: usize = 8;

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let options = arguments.options();
    let jobs = jobs::list(arguments, options.container)?;
    let mut failures = Vec::new();
    for (job, outcome) in jobs.iter().zip(make_all(&jobs, &options, arguments)?) {
        match outcome {
            Some(Ok(report)) => {
                report.warn(job);
                if arguments.json {
                    report.print_json(job, stdout)
                } else {
                    report.print(job, stdout)
                }?;
            }
            Some(Err(error)) => failures.push(error),
            None => bail!("interrupted"),
        }
    }
    match (failures.len(), jobs.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(failures.remove(0)),
        (failed, all) => {
            tell("error", failures.iter().map(|error| format!("{error:#}")));
            bail!("{failed} of {} failed", counted(all, "file"))
        }
    }
}

/// One failure does not stop the others. A job has no outcome if Ctrl-C came before its turn.
fn make_all(
    jobs: &[Job<'_>],
    options: &TextureOptions,
    arguments: &Arguments,
) -> Result<Vec<Option<Result<Report>>>> {
    let interrupted = catch_interrupts()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build();
    let pool = pool.context("cannot start the threads; ask for fewer with -t")?;

    let (bar, is_alone) = (count_bar().with_message("blocks"), jobs.len() == 1);
    bar.set_length(jobs.len() as u64);
    let count_blocks = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let (progress, cancel) = (is_alone.then_some(&count_blocks as _), Some(&*interrupted));
    let hooks = Hooks { progress, cancel, measure: arguments.psnr, ..Hooks::default() };

    let outcomes: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < jobs.len());
        while let Some(index) = take().filter(|_| !interrupted.load(Relaxed)) {
            if !is_alone {
                bar.set_message(printable(&jobs[index].name().to_string_lossy()));
            }
            _ = outcomes[index].set(pool.install(|| make(&jobs[index], options, hooks)));
            bar.inc(u64::from(!is_alone));
        }
    };
    // These threads only feed the pool. Its own would start any number of jobs while they wait.
    std::thread::scope(|scope| {
        for _ in 1..jobs.len().min(pool.current_num_threads()).min(MOST_IN_FLIGHT) {
            scope.spawn(work);
        }
        work();
    });
    Ok(outcomes.into_iter().map(OnceLock::into_inner).collect())
}

fn make(job: &Job<'_>, options: &TextureOptions, hooks: Hooks<'_>) -> Result<Report> {
    let explain = |error| {
        let (verb, path) = match &error {
            TextureError::Source(fault) => ("decode", &*job.inputs[fault.source]),
            TextureError::Write(_) => ("write", &*job.output),
            _ => ("encode", job.name()),
        };
        Error::new(error).context(format!("cannot {verb} {}", path.display()))
    };
    let files: Vec<_> = job.inputs.iter().map(|input| read(input)).collect::<Result<_>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    let plan = TexturePlan::new(&files, options).map_err(explain)?;
    if let Some(fault) = rdo_fault(options, plan.encoding) {
        return Err(explain(TextureError::Unsuitable(fault)));
    }
    let mut out = Replacement::create(&job.output)?;
    let stats = plan.write(hooks, &mut out).map_err(explain)?;
    out.commit()?;
    Ok(Report::new(plan, stats))
}

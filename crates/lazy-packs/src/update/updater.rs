//! The order of an update: plan every pack, stage every pack, install.

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::error::{Result, UpdateError};
use super::job::Job;
use super::remote::Remote;
use super::report::{Meter, OnProgress, UpdateProgress, Updated};
use super::staging::Staging;
use crate::EAGER_FILE_NAME;
use crate::catalog::{Catalog, PackInfo};
use crate::packs::MAX_CATALOG_BYTES;
use crate::transport::http::HttpTransport;

/// Brings an installed build up to date from a static web host. Needs the feature `update`.
///
/// Of a framed pack it fetches only the frames that the installed one lacks, or holds damaged.
/// Whatever stops it, the installed packs stay whole, and the next run goes on where it stopped.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use lysa_lazy_packs::{HttpTransport, Packs, Updater};
///
/// let host = HttpTransport::new("https://example.com/game");
/// Updater::new(host, "build").run(|progress| {
///     println!("{}: {} of {:?} bytes", progress.file, progress.done, progress.total);
///     ControlFlow::Continue(())
/// })?;
/// let packs: Packs = Packs::open_folder("build")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Updater {
    host: HttpTransport,
    folder: PathBuf,
}

impl Updater {
    /// `folder` holds the installed build. For a first install it need not exist.
    pub fn new(host: HttpTransport, folder: impl Into<PathBuf>) -> Self {
        Self { host, folder: folder.into() }
    }

    /// Makes the folder hold the build that `rpack cook` wrote for the host, eager or lazy. It
    /// blocks, and calls `on_progress` for every piece, which can cancel it.
    pub fn run(
        &self,
        mut on_progress: impl FnMut(UpdateProgress<'_>) -> ControlFlow<()>,
    ) -> Result<Updated> {
        let staging = Staging::open(&self.folder)?;
        let updated = match self.fetch_catalog()? {
            Some(json) => {
                let catalog = Catalog::parse(&json).map_err(UpdateError::Catalog)?;
                let packs = catalog.packs().iter().map(|pack| (pack.file_name(), Some(pack)));
                let updated = self.stage(&staging, packs, &mut on_progress)?;
                staging.install_lazy(&catalog, &json)?;
                updated
            }
            None => {
                let updated = self.update_one(&staging, EAGER_FILE_NAME, &mut on_progress)?;
                staging.remove_lazy()?;
                updated
            }
        };
        staging.close();
        Ok(updated)
    }

    /// Like [`run`](Self::run) for the one pack called `file`, such as one from `rpack build`.
    pub fn run_for_pack(
        &self,
        file: &str,
        mut on_progress: impl FnMut(UpdateProgress<'_>) -> ControlFlow<()>,
    ) -> Result<Updated> {
        if file.contains(['/', '\\', ':']) {
            let cause = io::Error::new(ErrorKind::InvalidInput, "give a file's name, not a path");
            return Err(UpdateError::Fetch { file: file.into(), cause });
        }
        let staging = Staging::open(&self.folder)?;
        let updated = self.update_one(&staging, file, &mut on_progress)?;
        staging.close();
        Ok(updated)
    }

    /// `None` if the host has an eager build.
    fn fetch_catalog(&self) -> Result<Option<Vec<u8>>> {
        let mut remote = Remote::new(&self.host, Catalog::FILE_NAME, None);
        let mut meter =
            Meter { done: 0, total: None, on_progress: &mut |_| ControlFlow::Continue(()) };
        let mut json = Vec::new();
        match remote.read(0..MAX_CATALOG_BYTES + 1, u64::MAX, &mut json, &mut meter) {
            Err(UpdateError::Fetch { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                Ok(None)
            }
            Ok(()) if json.len() as u64 > MAX_CATALOG_BYTES => {
                let detail = format!("it is over the limit of {} MiB", MAX_CATALOG_BYTES >> 20);
                Err(UpdateError::damaged(Catalog::FILE_NAME, detail))
            }
            outcome => outcome.map(|()| Some(json)),
        }
    }

    fn update_one(
        &self,
        staging: &Staging,
        file: &str,
        on_progress: OnProgress<'_>,
    ) -> Result<Updated> {
        let updated = self.stage(staging, [(file.into(), None)], on_progress)?;
        if !updated.packs.is_empty() {
            staging.install_pack(file, None)?;
        }
        Ok(updated)
    }

    fn stage<'a>(
        &'a self,
        staging: &Staging,
        packs: impl IntoIterator<Item = (String, Option<&'a PackInfo>)>,
        on_progress: OnProgress<'_>,
    ) -> Result<Updated> {
        // Until every directory is in, there is no total to count towards.
        let mut while_planning =
            |progress: UpdateProgress<'_>| on_progress(UpdateProgress { done: 0, ..progress });
        let mut meter = Meter { done: 0, total: None, on_progress: &mut while_planning };
        let mut jobs = Vec::new();
        for (file, listed) in packs {
            jobs.extend(Job::plan(&self.host, staging, &file, listed, &mut meter)?);
        }

        let mut meter =
            Meter { done: 0, total: jobs.iter().map(Job::download_len).sum(), on_progress };
        let mut packs = Vec::new();
        for mut job in jobs {
            if job.stage(&mut meter)? {
                packs.push(job.file().to_owned());
            }
        }
        Ok(Updated { packs, fetched: meter.done })
    }
}

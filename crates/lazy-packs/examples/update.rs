//! Updates a folder from a web host: `update URL FOLDER [CERTIFICATE.pem]`.

use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

use lysa_lazy_packs::{HttpTransport, Updater};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match update(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn update(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (host, folder) = match arguments {
        [url, folder] => (HttpTransport::new(url), folder),
        #[cfg(feature = "https")]
        [url, folder, pem] => {
            (HttpTransport::new(url).trust_certificate(&std::fs::read(pem)?)?, folder)
        }
        _ => {
            return Err(
                "usage: update URL FOLDER; with the feature https, also CERTIFICATE.pem".into()
            );
        }
    };
    let mut shown = None;
    let updated = Updater::new(host, folder).run(|progress| {
        let tenths = progress.total.and_then(|total| (10 * progress.done).checked_div(total));
        if let Some(tenths) = tenths.filter(|&tenths| shown.replace(tenths) != Some(tenths)) {
            eprintln!("{:3}% {}", 10 * tenths, progress.file);
        }
        ControlFlow::Continue(())
    })?;
    println!("fetched {} bytes for {:?}", updated.fetched, updated.packs);
    Ok(())
}

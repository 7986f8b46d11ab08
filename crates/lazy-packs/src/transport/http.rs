//! A build on a web server.

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use ureq::{Agent, Proxy};

use super::{Transport, in_background};
use crate::PackInfo;

/// Downloads a build from a web server, deferred packs on a thread. Needs the feature `http`.
///
/// An `https://` address needs the feature `https`, which compiles C and trusts Mozilla's root
/// certificates.
#[derive(Clone, Debug)]
pub struct HttpTransport {
    folder: String,
    patience: Duration,
    proxy_from_environment: bool,
}

impl HttpTransport {
    /// `url` is the address of the folder that `rpack cook` wrote. Nothing is requested yet.
    pub fn new(url: &str) -> Self {
        let folder = url.trim_end_matches('/').to_owned();
        Self { folder, patience: Duration::from_secs(30), proxy_from_environment: true }
    }

    /// How long the server may stay silent before a download fails. The default is 30 seconds.
    #[must_use]
    pub fn timeout(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Whether `HTTP_PROXY` and its kin are obeyed, as they are by default.
    #[must_use]
    pub fn proxy_from_environment(self, obeyed: bool) -> Self {
        Self { proxy_from_environment: obeyed, ..self }
    }

    fn get(&self, file: &str) -> io::Result<impl Read + use<>> {
        let url = format!("{}/{file}", self.folder);
        let config = Agent::config_builder()
            .proxy(self.proxy_from_environment.then(Proxy::try_from_env).flatten())
            .timeout_resolve(Some(self.patience))
            .timeout_connect(Some(self.patience))
            .timeout_per_read(Some(self.patience))
            .build();
        match Agent::from(config).get(&url).call() {
            Ok(response) => Ok(response.into_body().into_reader()),
            Err(error) => {
                let kind = match error {
                    ureq::Error::StatusCode(404) => ErrorKind::NotFound,
                    ureq::Error::Timeout(_) => ErrorKind::TimedOut,
                    _ => ErrorKind::Other,
                };
                Err(io::Error::new(kind, format!("{url}: {error}")))
            }
        }
    }
}

impl Transport for HttpTransport {
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(self.get(file)?))
    }

    fn open_boot(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        self.open(&address(pack))
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        let (server, file) = (self.clone(), address(pack));
        in_background(move || server.get(&file))
    }
}

/// The query keeps a cache on the way from answering with an older build's pack.
fn address(pack: &PackInfo) -> String {
    format!("{}?v={:.16}", pack.file_name(), pack.sha256)
}

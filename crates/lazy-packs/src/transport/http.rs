//! A build on a web server.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::http::{Response, StatusCode, header};
use ureq::{Agent, Body, Proxy};

use super::{Transport, in_background};
use crate::PackInfo;

/// A wait this long has no limit. The system's clock cannot hold the end of every longer one.
const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Downloads a build from a web server, deferred packs on a thread. Needs the feature `http`.
///
/// An `https://` address needs the feature `https`, which compiles C and trusts Mozilla's root
/// certificates.
#[derive(Clone, Debug)]
pub struct HttpTransport {
    folder: String,
    patience: Duration,
    proxy_from_environment: bool,
    #[cfg(feature = "https")]
    roots: ureq::tls::RootCerts,
    /// Made at the first request, and shared by clones so that they reuse its connections.
    agent: Arc<OnceLock<Agent>>,
    /// The packs that were asked for before.
    tried: HashSet<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Whether caches on the way must ask the server.
    pub fresh: bool,
    /// Not empty.
    pub range: Option<Range<u64>>,
}

pub(crate) struct Answer {
    /// Whether the body starts at the range that was asked for. If not, it is the whole file.
    #[cfg_attr(not(feature = "update"), allow(dead_code))]
    pub partial: bool,
    pub body: Box<dyn Read + Send>,
}

impl HttpTransport {
    /// `url` is the address of the folder that `rpack cook` wrote. Nothing is requested yet.
    pub fn new(url: &str) -> Self {
        Self {
            folder: url.trim_end_matches('/').to_owned(),
            patience: Duration::from_secs(30),
            proxy_from_environment: true,
            #[cfg(feature = "https")]
            roots: ureq::tls::RootCerts::WebPki,
            agent: Arc::default(),
            tried: HashSet::new(),
        }
    }

    /// How long the server may stay silent before a download fails. The default is 30 seconds, and
    /// [`Duration::MAX`] is no limit.
    #[must_use]
    pub fn timeout(self, patience: Duration) -> Self {
        Self { patience, agent: Arc::default(), ..self }
    }

    /// Whether `HTTP_PROXY` and its kin are obeyed, as they are by default.
    #[must_use]
    pub fn proxy_from_environment(self, obeyed: bool) -> Self {
        Self { proxy_from_environment: obeyed, agent: Arc::default(), ..self }
    }

    /// Trusts the certificate authority in `pem`, and no other, as for a studio's own server.
    #[cfg(feature = "https")]
    pub fn trust_certificate(self, pem: &[u8]) -> io::Result<Self> {
        let authority = ureq::tls::Certificate::from_pem(pem)
            .map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        let roots = ureq::tls::RootCerts::new_with_certs(&[authority]);
        Ok(Self { roots, agent: Arc::default(), ..self })
    }

    pub(crate) fn get(&self, file: &str, Request { fresh, range }: Request) -> io::Result<Answer> {
        let url = format!("{}/{file}", self.folder);
        let mut request = self.agent.get_or_init(|| self.new_agent()).get(&url);
        if fresh {
            request = request.header(header::CACHE_CONTROL, "no-cache");
        }
        if let Some(Range { start, end }) = range {
            // A range would count the bytes of the compressed file.
            request = request
                .header(header::RANGE, format!("bytes={start}-{}", end.saturating_sub(1)))
                .header(header::ACCEPT_ENCODING, "identity");
        }
        let response = request.call().map_err(|error| {
            let kind = match error {
                ureq::Error::StatusCode(404) => ErrorKind::NotFound,
                ureq::Error::Timeout(_) => ErrorKind::TimedOut,
                _ => ErrorKind::Other,
            };
            io::Error::new(kind, format!("{url}: {error}"))
        })?;
        Answer::new(response, range.map_or(0, |range| range.start))
            .map_err(|fault| io::Error::new(ErrorKind::InvalidData, format!("{url}: {fault}")))
    }

    fn new_agent(&self) -> Agent {
        let patience = Some(self.patience).filter(|&patience| patience < FOR_EVER);
        let config = Agent::config_builder()
            .proxy(self.proxy_from_environment.then(Proxy::try_from_env).flatten())
            .timeout_resolve(patience)
            .timeout_connect(patience)
            .timeout_per_read(patience);
        #[cfg(feature = "https")]
        let config = config
            .tls_config(ureq::tls::TlsConfig::builder().root_certs(self.roots.clone()).build());
        config.build().into()
    }

    /// The hash in the query keeps a cache from answering with an older build's pack, and a second
    /// attempt goes past a damaged copy.
    fn pack_request(&mut self, pack: &PackInfo) -> (String, Request) {
        let fresh = !self.tried.insert(pack.name.clone());
        (format!("{}?v={:.16}", pack.file_name(), pack.sha256), Request { fresh, range: None })
    }
}

impl Answer {
    fn new(response: Response<Body>, start: u64) -> Result<Self, String> {
        let text = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        // ureq removes this header once it has decoded the body.
        if let Some(encoding) = text(header::CONTENT_ENCODING)
            && ["br", "zstd", "deflate"].contains(&encoding)
        {
            return Err(format!("the server sends it as {encoding}, and only gzip is decoded"));
        }
        let partial = response.status() == StatusCode::PARTIAL_CONTENT;
        let sent = text(header::CONTENT_RANGE).unwrap_or_default();
        if partial && !sent.starts_with(&format!("bytes {start}-")) {
            return Err(format!("the server sends the range {sent:?}, not the one from {start}"));
        }
        Ok(Self { partial, body: Box::new(response.into_body().into_reader()) })
    }
}

impl Transport for HttpTransport {
    /// Nothing in the address of these files tells one build from another.
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        Ok(self.get(file, Request { fresh: true, range: None })?.body)
    }

    fn open_boot(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        let (file, request) = self.pack_request(pack);
        Ok(self.get(&file, request)?.body)
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        let ((file, request), server) = (self.pack_request(pack), self.clone());
        in_background(move || Ok(server.get(&file, request)?.body))
    }
}

//! The HTTP transport, against a server on the loopback interface that misbehaves on demand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use lysa_lazy_packs::{Catalog, HttpTransport, Packs, Status};
use lysa_vfs::Vfs;

use crate::support::{Build, Log, eager_build, finish, lazy_build, log, theme};

/// What the server does to one answer.
enum Mischief {
    /// Hangs up without a word.
    Drop,
    /// Sends half, and the rest when told.
    Delay(Receiver<()>),
    /// Sends half, then nothing until the client hangs up.
    Stall,
    /// Promises all and sends half.
    Truncate,
    /// Promises and sends half.
    Shorten,
    Lengthen,
    Corrupt,
    Unavailable,
    /// Sends it under this `Content-Encoding`, gzipped whatever that says.
    Encode(&'static str),
}

/// Serves `build` under `/packs/`. Each mischief sent to it spoils the next answer.
fn serve(build: Build) -> (HttpTransport, Sender<Mischief>) {
    serve_behind_cache(build, Build::new())
}

/// What `cache` holds is served to any request that does not say `no-cache`.
fn serve_behind_cache(build: Build, cache: Build) -> (HttpTransport, Sender<Mischief>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/packs/", listener.local_addr().unwrap());
    let (sender, mischiefs) = mpsc::channel();
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let lines = BufReader::new(&socket).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let target = request[0].split(' ').nth(1).unwrap().strip_prefix("/packs/").unwrap();
            let file = target.split('?').next().unwrap();
            let is_fresh =
                request.iter().any(|line| line.eq_ignore_ascii_case("cache-control: no-cache"));
            let cached = cache.get(file).filter(|_| !is_fresh);
            let content = cached.or(build.get(target)).or(build.get(file)).cloned();
            // The client may hang up first.
            let _ = answer(socket, content, mischiefs.try_recv().ok());
        }
    });
    (HttpTransport::new(&url).proxy_from_environment(false), sender)
}

fn answer(
    mut socket: TcpStream,
    file: Option<Vec<u8>>,
    mischief: Option<Mischief>,
) -> std::io::Result<()> {
    let (mut status, mut body) = file.map_or((404, Vec::new()), |body| (200, body));
    let mut headers = String::from("Connection: close\r\n");
    if let Some(Mischief::Encode(name)) = mischief {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(&body)?;
        body = gzip.finish()?;
        headers += &format!("Content-Encoding: {name}\r\n");
    }
    let half = body.len() / 2;
    match mischief {
        Some(Mischief::Drop) => return Ok(()),
        Some(Mischief::Shorten) => body.truncate(half),
        Some(Mischief::Lengthen) => body.push(0),
        Some(Mischief::Corrupt) => body[half] ^= 1,
        Some(Mischief::Unavailable) => status = 503,
        _ => {}
    }
    write!(socket, "HTTP/1.1 {status} Answer\r\n{headers}Content-Length: {}\r\n\r\n", body.len())?;
    socket.write_all(&body[..half])?;
    match mischief {
        Some(Mischief::Delay(signal)) => signal.recv().unwrap(),
        Some(Mischief::Stall) => return socket.read(&mut [0]).map(drop),
        Some(Mischief::Truncate) => return Ok(()),
        _ => {}
    }
    socket.write_all(&body[half..])
}

#[test]
fn each_misbehaviour_fails_the_pack_unmounted_and_a_retry_mends_it() {
    for (mischief, expected) in [
        (Mischief::Drop, "cannot fetch audio.data: http://127.0.0.1:"),
        (Mischief::Stall, "timeout"),
        (Mischief::Truncate, "cannot fetch audio.data"),
        (Mischief::Shorten, "audio.data ended after"),
        (Mischief::Lengthen, "audio.data is longer than"),
        (Mischief::Corrupt, "SHA-256"),
        (Mischief::Unavailable, "503"),
        (Mischief::Encode("br"), "sends it as br"),
    ] {
        let (transport, server) = serve(lazy_build());
        let seconds = if matches!(mischief, Mischief::Stall) { 2 } else { 60 };
        let mut packs = Packs::open(transport.timeout(Duration::from_secs(seconds))).unwrap();
        let vfs = Vfs::new(packs.source());
        server.send(mischief).unwrap();
        packs.request("audio", log("audio")).unwrap();
        let heard = finish(&mut packs, "audio");
        assert!(heard[0].contains("failed") && heard[0].contains(expected), "{heard:?}");
        assert_eq!(vfs.read("audio/theme.ogg").unwrap_err().pending_pack(), Some("audio"));

        packs.retry("audio", log("audio")).unwrap();
        assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
        assert_eq!(vfs.read("audio/theme.ogg").unwrap(), theme());
    }
}

#[test]
fn frames_go_on_and_show_progress_while_the_server_delays() {
    let (transport, server) = serve(lazy_build());
    let mut packs = Packs::open(transport).unwrap();
    let (resume, signal) = mpsc::channel();
    server.send(Mischief::Delay(signal)).unwrap();
    packs.request("audio", log("audio")).unwrap();

    let mut heard = Log::new();
    while packs.status("audio").unwrap().progress() < 0.49 {
        packs.update(&mut heard);
        assert!(matches!(packs.status("audio"), Some(Status::Loading { .. })), "{heard:?}");
        thread::yield_now();
    }
    resume.send(()).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
}

#[test]
fn a_cache_that_holds_an_older_builds_packs_is_passed() {
    let mut build = lazy_build();
    for pack in Catalog::parse(&build["packs.json"]).unwrap().packs() {
        let fresh = build.insert(pack.file_name(), b"stale".into()).unwrap();
        build.insert(format!("{}.data?v={}", pack.name, &pack.sha256[..16]), fresh);
    }
    let transport: Box<dyn lysa_lazy_packs::Transport> = Box::new(serve(build).0);
    let mut packs = Packs::open(transport).unwrap();
    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
}

#[test]
fn a_cache_with_an_old_catalog_and_damaged_packs_is_passed() {
    let mut cache = lazy_build();
    cache.values_mut().for_each(|file| *file.last_mut().unwrap() ^= 1);
    let mut packs = Packs::open(serve_behind_cache(lazy_build(), cache).0).unwrap();
    packs.request("audio", log("audio")).unwrap();
    assert!(finish(&mut packs, "audio")[0].contains("SHA-256"), "a first attempt uses the cache");
    packs.retry("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
}

#[test]
fn gzipped_answers_are_decoded() {
    let (transport, server) = serve(lazy_build());
    (0..3).for_each(|_| server.send(Mischief::Encode("gzip")).unwrap());
    let mut packs = Packs::open(transport).unwrap();
    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
    assert_eq!(Vfs::new(packs.source()).read("audio/theme.ogg").unwrap(), theme());
}

#[test]
fn the_longest_timeout_is_no_limit() {
    let mut packs = Packs::open(serve(lazy_build()).0.timeout(Duration::MAX)).unwrap();
    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
}

#[test]
fn a_server_without_a_catalog_has_an_eager_build() {
    let packs = Packs::<Log>::open(serve(eager_build()).0).unwrap();
    assert_eq!(Vfs::new(packs.source()).read("audio/theme.ogg").unwrap(), theme());
}

#[test]
#[cfg(feature = "https")]
fn https_starts_a_handshake_and_does_not_fall_back_to_plain_text() {
    const HANDSHAKE_RECORD: u8 = 22;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let transport = HttpTransport::new(&format!("https://{}", listener.local_addr().unwrap()));
    let (sender, first_byte) = mpsc::channel();
    thread::spawn(move || {
        let (mut stream, mut greeting) = (listener.accept().unwrap().0, [0; 4096]);
        assert!(stream.read(&mut greeting).unwrap() > 0);
        sender.send(greeting[0]).unwrap();
        stream.write_all(b"HTTP/1.1 404 Not Found\r\n\r\n").unwrap();
    });
    let error = Packs::<Log>::open(transport.proxy_from_environment(false)).unwrap_err();
    assert_eq!(first_byte.try_recv(), Ok(HANDSHAKE_RECORD));
    assert!(error.to_string().contains("packs.json"), "{error}");
}

#[test]
#[cfg(not(feature = "https"))]
fn https_without_tls_is_an_error() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let transport = HttpTransport::new(&format!("https://{}", listener.local_addr().unwrap()));
    let error = Packs::<Log>::open(transport.proxy_from_environment(false)).unwrap_err();
    assert!(error.to_string().contains("TLS"), "{error}");
}

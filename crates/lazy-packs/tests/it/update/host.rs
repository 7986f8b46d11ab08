//! A static web host that counts what it sends, and hangs up on demand.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use lysa_lazy_packs::HttpTransport;

use crate::support::Build;

pub struct Host {
    address: SocketAddr,
    behaviour: Arc<Mutex<Behaviour>>,
}

pub struct Behaviour {
    pub serves_ranges: bool,
    pub bytes_per_answer: u64,
    /// After these, every body is cut off at its start.
    pub bytes_until_outage: u64,
    sent: u64,
}

impl Host {
    pub fn new(build: Build) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let behaviour = Arc::new(Mutex::new(Behaviour {
            serves_ranges: true,
            bytes_per_answer: u64::MAX,
            bytes_until_outage: u64::MAX,
            sent: 0,
        }));
        let host = Self { address: listener.local_addr().unwrap(), behaviour: behaviour.clone() };
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let request = read_request(&socket);
                let answer = behaviour.lock().unwrap().answer(&build, &request);
                // The client may hang up first.
                _ = socket.write_all(&answer);
            }
        });
        host
    }

    pub fn transport(&self) -> HttpTransport {
        HttpTransport::new(&format!("http://{}", self.address)).proxy_from_environment(false)
    }

    pub fn behave(&self, change: impl FnOnce(&mut Behaviour)) {
        change(&mut self.behaviour.lock().unwrap());
    }

    /// The bytes of all bodies since the last call.
    pub fn take_sent(&self) -> u64 {
        mem::take(&mut self.behaviour.lock().unwrap().sent)
    }
}

fn read_request(socket: &TcpStream) -> Vec<String> {
    let lines = BufReader::new(socket).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect()
}

impl Behaviour {
    fn answer(&mut self, build: &Build, request: &[String]) -> Vec<u8> {
        let name = request[0].strip_prefix("get /").unwrap().split(['?', ' ']).next().unwrap();
        let range = request.iter().find_map(|line| line.strip_prefix("range: bytes="));
        let (status, body) = match (build.get(name), range.filter(|_| self.serves_ranges)) {
            (None, _) => ("404 Not Found".into(), &[][..]),
            (Some(file), None) => ("200 OK".into(), &file[..]),
            (Some(file), Some(range)) => {
                let (first, last) = range.split_once('-').unwrap();
                let [first, last] = [first, last].map(|number| number.parse::<usize>().unwrap());
                let (last, len) = (last.min(file.len() - 1), file.len());
                let status = format!("206 Partial\r\nContent-Range: bytes {first}-{last}/{len}");
                (status, &file[first..=last])
            }
        };
        let len = body.len() as u64;
        let sent = len.min(self.bytes_per_answer).min(self.bytes_until_outage);
        (self.sent, self.bytes_until_outage) = (self.sent + sent, self.bytes_until_outage - sent);
        let head =
            format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {len}\r\n\r\n");
        [head.as_bytes(), &body[..sent as usize]].concat()
    }
}

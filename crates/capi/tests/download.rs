//! Alone in its program, since it must change the environment.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "each call is as C makes it")]

use std::ffi::CString;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use lysa_assets::*;

#[expect(dead_code)]
#[path = "it/support.rs"]
mod support;
use support::*;

#[test]
fn a_build_comes_from_a_web_server() {
    for name in ["NO_PROXY", "no_proxy"] {
        unsafe { std::env::set_var(name, "127.0.0.1") };
    }
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = CString::new(format!("http://{}/build", server.local_addr().unwrap())).unwrap();
    let pack = lysa_rpack::to_vec(&[("logo", "L")], lysa_rpack::Layout::Checked).unwrap();
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let is_pack = request.starts_with("GET /build/game.rpack ");
            let (code, body) = if is_pack { (200, &pack[..]) } else { (404, &[][..]) };
            let head = format!("HTTP/1.0 {code} -\r\nContent-Length: {}\r\n\r\n", body.len());
            client.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });

    let packs = made(|out| unsafe { lysa_packs_open_url(url.as_ptr(), std::ptr::null(), out) });
    let mut vfs = new_vfs();
    ok(lysa_vfs_mount_packs(Some(&mut vfs), packs.as_deref()));
    assert_eq!(read(&vfs, c"logo"), b"L");
}

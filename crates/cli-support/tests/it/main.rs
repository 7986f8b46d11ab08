//! Tests of the public interface. The programs' own tests cover arguments, exit statuses and Ctrl-C.

use std::fs;
use std::path::Path;

use lysa_cli_support::{Kind, Overwrite, printable, write_lines, write_table};

#[test]
fn names_cannot_steer_the_terminal() {
    assert_eq!(printable("é\x1b[31m\u{9b}\r\u{202e}木"), r"é\u{1b}[31m\u{9b}\r\u{202e}木");
    let mut output = Vec::new();
    write_lines(&mut output, "one\x07\ntwo").unwrap();
    assert_eq!(output, b"one\\u{7}\ntwo\n");
}

#[test]
fn columns_line_up_around_wide_and_combining_characters() {
    let rows = [["木箱", "7"], ["e\u{301}", "1200"]].map(|row| row.map(String::from));
    let mut output = Vec::new();
    write_table(&mut output, ["name", ">n"], rows).unwrap();
    assert_eq!(String::from_utf8(output).unwrap(), "name     n\n木箱     7\ne\u{301}     1200\n");
}

#[test]
fn force_replaces_a_foreign_file_but_never_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("notes.txt");
    fs::write(&target, "a day of edits").unwrap();
    let check = |force, input: &Path| Overwrite { force }.check(&target, Kind::RPACK, [input]);

    assert!(check(false, folder.path()).is_err());
    assert!(check(true, folder.path()).is_ok());
    assert!(check(true, &target).is_err());
}

//! `rpack build`, `list`, `cat`, `extract` and `verify`.

use std::process::Stdio;

use lysa_rpack::{Layout, to_vec};
use serde_json::json;

use crate::{Project, RPACK, Run, repository_file};

const KINDS: [(&str, &str); 4] = [
    ("game.rpack", ""),
    ("game.zip", "--store"),
    ("framed.rpack", "--compress"),
    ("later.rpack", "--lysa-zstd"),
];

fn project() -> Project {
    Project::new(&[
        ("in/b.png", "picture"),
        ("in/text/a.txt", "words"),
        ("in/art/a.blend", "source"),
    ])
}

#[test]
fn a_folder_comes_back_from_every_kind_of_pack() {
    for (pack, flag) in KINDS {
        let project = project();
        let built =
            project.rpack(&format!("build in -o {pack} {flag} --exclude **/*.blend --json")).json();
        assert_eq!(
            (&built["files"], &built["pack_bytes"]),
            (&json!(2), &json!(project.read(pack).len()))
        );
        assert_eq!(project.rpack(&format!("list {pack}")).succeeds(), "b.png\ntext/a.txt\n");
        assert_eq!(project.rpack(&format!("list {pack} --json")).json()[1]["size"], 5);
        assert_eq!(
            project.rpack(&format!("cat {pack} text\\a.txt b.png")).succeeds(),
            "wordspicture"
        );
        assert!(
            project.rpack(&format!("verify {pack}")).succeeds().contains("all checksums match")
        );
        project.rpack(&format!("extract {pack} -o out")).succeeds();
        assert_eq!(project.read("out/text/a.txt"), b"words");
        project.rpack(&format!("cat {pack} B.png")).fails_saying(&[pack, "did you mean b.png?"]);
    }
}

#[test]
fn a_flipped_bit_is_named_by_every_command_that_reads_it() {
    for (pack, flag) in KINDS {
        let project = project();
        project.rpack(&format!("build in -o {pack} {flag}")).succeeds();
        let mut bytes = project.read(pack);
        let at = bytes.windows(5).position(|window| window == b"words").unwrap();
        bytes[at] ^= 1;
        project.write(pack, bytes);
        for arguments in [
            format!("verify {pack}"),
            format!("cat {pack} text/a.txt"),
            format!("extract {pack} -o out"),
        ] {
            project.rpack(&arguments).fails_saying(&[pack, "text/a.txt", "damaged"]);
        }
        let run = project.rpack(&format!("verify {pack} --json"));
        assert!(run.code == Some(1) && run.stdout.contains("\"ok\": false"), "{run:?}");
    }
}

#[test]
fn a_cut_pack_is_refused_by_every_command() {
    for (pack, flag) in KINDS {
        let project = project();
        project.rpack(&format!("build in -o {pack} {flag}")).succeeds();
        project.write(pack, project.read(pack).split_last().unwrap().1);
        for (command, rest) in
            [("list", ""), ("verify", ""), ("inspect", ""), ("cat", "b.png"), ("extract", "-o x")]
        {
            project.rpack(&format!("{command} {pack} {rest}")).fails_saying(&[pack, "cut off"]);
        }
    }
}

#[test]
fn the_flag_chooses_the_kind_and_any_kind_replaces_another() {
    let project = Project::new(&[("in/a.txt", &"words ".repeat(10_000))]);
    for (flag, kind) in
        [("--compress", "framed rpack"), ("--lysa-zstd", "lysa-zstd rpack"), ("", "rpack")]
    {
        project.rpack(&format!("build in -o p {flag}")).succeeds();
        assert_eq!(project.rpack("inspect p --json").json()["format"], kind);
        assert_eq!(project.read("p").len() < 1000, !flag.is_empty());
    }
}

#[test]
fn verify_says_when_there_are_no_checksums() {
    let project = Project::new(&[]);
    project.write("p", repository_file("fixtures/rpack/basic.rpack"));
    assert!(project.rpack("verify p").succeeds().contains("no checksums"));
    assert_eq!(project.rpack("verify p --json").json()["checksums"], false);
    project.rpack("verify p --strict").fails_saying(&["no checksums"]);
}

#[test]
fn odd_names_are_shown_escaped_and_never_leave_the_folder() {
    let project = Project::new(&[]);
    project.write("p", to_vec(&[("../up\x1b[2J", "x"), ("fine", "y")], Layout::Reference).unwrap());
    assert_eq!(project.rpack("list p").succeeds(), "../up\\u{1b}[2J\nfine\n");
    project.rpack("extract p -o out").fails_saying(&["../up", "leaves the asset root"]);
    assert_eq!(project.read("out/fine"), b"y");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn build_explains_a_missing_or_empty_folder() {
    let project = project();
    project.rpack("build nowhere -o p").fails_saying(&["nowhere"]);
    assert!(project.rpack("build in -o p --exclude **").stderr.contains("the pack is empty"));
    project.rpack("build in -o p --exclude ** --strict").fails_saying(&["the pack is empty"]);
}

#[test]
fn build_counts_what_it_leaves_out() {
    let project = project();
    ["in/.env", "in/.git/config", "in/text/a.txt~"]
        .iter()
        .for_each(|name| project.write(name, "x"));
    let run = project.rpack("build in -o p --exclude art --strict -v");
    assert!(run.succeeds().starts_with("left out .env: hidden\n"), "{run:?}");
    assert!(run.stdout.contains("; 3 files and 1 folder left out (excluded: 1,"), "{run:?}");
    assert_eq!(project.rpack("list p").succeeds(), "b.png\ntext/a.txt\n");

    let built = project.rpack("build in -o p --include .env --exclude **/*.{blend,png} --json");
    assert_eq!(built.json()["left_out"][0], json!({ "path": ".git", "reason": "version control" }));
    assert_eq!(project.rpack("list p").succeeds(), ".env\ntext/a.txt\n");
    project.rpack("build in -o p --exclude ART --strict").fails_saying(&["ART", "matches nothing"]);
}

#[test]
fn only_force_replaces_a_file_of_the_users() {
    let project = project();
    project.write("notes.txt", "mine");
    project.rpack("build in -o notes.txt").fails_saying(&["notes.txt", "--force"]);
    assert_eq!(project.read("notes.txt"), b"mine");
    project.rpack("build in -o notes.txt --force").succeeds();

    project.write("in/b.png", "edited");
    project.rpack("extract notes.txt -o in").fails_saying(&["b.png", "--force"]);
    assert_eq!(project.read("in/b.png"), b"edited");
    project.rpack("extract notes.txt -o in --force").succeeds();
    assert_eq!(project.read("in/b.png"), b"picture");
}

#[test]
fn wrong_usage_exits_with_2() {
    let project = project();
    for arguments in [
        "",
        "bogus",
        "build in",
        "cat p",
        "build in -o p.zip --compress",
        "build in -o p --compress --lysa-zstd",
        "--completions bogus",
    ] {
        assert_eq!(project.rpack(arguments).code, Some(2), "{arguments}");
    }
    assert!(project.rpack("--completions bash").succeeds().contains("gen-list"));
    assert_eq!(
        project.rpack("--version").succeeds(),
        format!("rpack {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn a_closed_stdout_is_not_a_failure() {
    let project = Project::new(&[]);
    project.write("p", to_vec(&[("big", vec![0; 1 << 20])], Layout::Reference).unwrap());
    let mut command = project.command(RPACK, "cat p big");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}

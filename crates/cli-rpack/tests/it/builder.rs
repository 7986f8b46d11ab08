//! `rpack_builder`, held to what Lysa's own builder was seen to do.

use crate::{Project, repository_file};

fn sample(name: &str) -> Vec<u8> {
    repository_file(&format!("fixtures/rpack/{name}"))
}

/// The reference builder's inputs under `in`, and its list as `list.txt`.
fn project() -> Project {
    let project = Project::new(&[]);
    let inputs =
        ["shaders/ramp.spv", "lib/main.lua", "res/data/empty.json", "res/data/café one.json"];
    for name in
        inputs.map(|name| format!("in/{name}")).iter().map(String::as_str).chain(["list.txt"])
    {
        project.write(name, sample(name));
    }
    project
}

#[test]
fn the_reference_packs_are_reproduced_byte_for_byte() {
    let project = project();
    let run = project.rpack_builder("-o out.rpack -l list.txt -b in");
    assert_eq!((run.succeeds(), run.stderr.as_str()), ("", ""));
    assert_eq!(project.read("out.rpack"), sample("basic.rpack"));

    project.write("list.txt", sample("list-duplicates.txt"));
    let run = project.rpack_builder("stray --output=out.rpack --list list.txt --base=in");
    run.succeeds();
    assert!(run.stderr.contains("Warning: lib/main.lua: duplicate"), "{run:?}");
    assert_eq!(project.read("out.rpack"), sample("duplicates.rpack"));
}

#[test]
fn a_list_from_powershell_gives_the_same_pack() {
    let project = project();
    let clean = String::from_utf8(sample("list.txt")).unwrap().replace('\r', "");
    let windows = format!("\u{feff}{}", clean.replace('/', "\\").replace('\n', "\r\n"));
    project
        .write("list.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.rpack_builder("-o out.rpack -l list.txt -b in").succeeds();
    assert_eq!(project.read("out.rpack"), sample("basic.rpack"));
}

#[test]
fn a_listed_path_that_is_not_clean_is_found_by_its_clean_name_or_refused() {
    let project = Project::new(&[("a.txt", "a"), ("b.txt", "b"), ("c/d.txt", "d")]);
    project.write("list", "./b.txt\nc\\d.txt\n");
    let run = project.rpack_builder("-o out.rpack -l list");
    assert!(run.stderr.starts_with("Warning: ./b.txt: stored as written"), "{run:?}");
    assert_eq!(project.rpack("cat out.rpack b.txt c/d.txt").succeeds(), "bd");
    project.rpack("cat out.rpack B.txt").fails_saying(&["B.txt", "b.txt"]);

    project.write("list", "/a.txt\n");
    project.rpack_builder("-o out.rpack -l list").fails_saying(&["/a.txt", "not found"]);
}

#[test]
fn verbose_output_has_the_references_shape() {
    let run = project().rpack_builder("-v -o out.rpack -l list.txt -b in");
    let (base, rest) = run.succeeds().split_once('\n').unwrap();
    assert!(base.starts_with("Base directory : \"") && base.ends_with("in\""), "{base}");
    let expected = [
        "File list      : \"list.txt\"",
        "Output         : \"out.rpack\"",
        "",
        "Adding 4 resource(s):",
        "  + shaders/ramp.spv  (259 bytes)",
        "  + lib/main.lua  (15 bytes)",
        "  + res/data/empty.json  (0 bytes)",
        "  + res/data/café one.json  (7 bytes)",
        "Pack written: out.rpack",
        "  Resources : 4",
        "  Total size: 1.35 KiB  (1383 bytes)",
    ];
    assert_eq!(rest.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn usage_has_the_references_exit_codes() {
    let project = Project::new(&[]);
    for arguments in ["", "-h", "--help"] {
        assert!(project.rpack_builder(arguments).succeeds().contains("--base"));
    }
    for (arguments, start) in [
        ("--bogus", "Argument error:"),
        ("-l list -o", "Argument error:"),
        ("-l list", "Error: --output is required"),
        ("-o out", "Error: --list is required"),
    ] {
        let run = project.rpack_builder(arguments);
        assert!(run.code == Some(1) && run.stderr.starts_with(start), "{run:?}");
    }
}

#[test]
fn bad_input_is_fatal_and_keeps_the_previous_pack() {
    let project = Project::new(&[("out", "LYPACK previous"), ("dir/a", "")]);
    let (long, ignores_case) = ("x".repeat(256), project.path("DIR").exists());
    for (list, arguments, words) in [
        ("dir/a", "-o out -l absent.txt", ["absent.txt", "cannot read"]),
        ("# only a comment\n\n", "-o out -l list", ["list", "is empty"]),
        ("dir/a\nmissing\n", "-o out -l list", ["missing", "not found"]),
        ("dir/a \n", "-o out -l list", ["dir/a \"", "spaces"]),
        (
            "dir/A",
            "-o out -l list",
            ["dir/A", if ignores_case { "letter case" } else { "not found" }],
        ),
        ("dir", "-o out -l list", ["dir", "is a directory"]),
        (&long, "-o out -l list", [&long, "too long"]),
        ("dir/a", "-o out -l list -b nowhere", ["nowhere", "does not exist"]),
        ("dir/a", "-o nowhere/out -l list", ["nowhere/out", "does not exist"]),
        ("dir/a", "-o list -l list", ["list", "would overwrite"]),
    ] {
        project.write("list", list);
        let run = project.rpack_builder(arguments);
        run.fails_saying(&words);
        assert!(run.stderr.starts_with("Fatal: "), "{run:?}");
        assert_eq!(project.read("out"), b"LYPACK previous");
    }
}

#[test]
fn a_generated_list_builds_a_pack() {
    let project =
        Project::new(&[("lib/a.lua", "a"), ("res/b.png", "b"), ("res/c.ogg", "c"), ("d.txt", "d")]);
    let listed = project.rpack("gen-list");
    assert_eq!(listed.succeeds(), "lib/a.lua\nres/b.png\n");
    assert!(listed.stderr.contains("1 file left out by extension (1 .ogg)"), "{listed:?}");
    project.write("list", &listed.stdout);
    project.rpack_builder("-o game.rpack -l list").succeeds();
    assert_eq!(project.rpack("cat game.rpack app://res/b.png").succeeds(), "b");

    assert_eq!(
        project.rpack("gen-list --folders . --extensions .ogg,TXT").succeeds(),
        "d.txt\nres/c.ogg\n"
    );
    assert_eq!(
        project.rpack("gen-list . --folders res --all").succeeds(),
        "res/b.png\nres/c.ogg\n"
    );
    project.rpack("gen-list --folders audio").fails_saying(&["audio", "no such folder"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_keeps_the_previous_pack_and_leaves_no_litter() {
    let project =
        Project::new(&[("out", "LYPACK previous"), ("list", "big"), ("big", &"x".repeat(1 << 20))]);
    // Passing the limit on a file's size kills the program, or with the signal ignored fails the write.
    for (prelude, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let script = format!("{prelude} ulimit -c 0; ulimit -f 100; exec \"$0\" -o out -l list");
        let output =
            project.command("sh", "-c").args([&script, crate::RPACK_BUILDER]).output().unwrap();
        assert_eq!(output.status.code(), code, "{output:?}");
        assert_eq!(project.read("out"), b"LYPACK previous");
        assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_base_is_packed_only_on_request() {
    let project = Project::new(&[("game/res/logo.png", "logo"), ("private/notes.txt", "secret")]);
    for (link, target) in [
        ("game/res/notes.txt", "../../private/notes.txt"),
        ("game/more", "../private"),
        ("game/icon.png", "res/logo.png"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    for line in ["res/notes.txt", "more/notes.txt"] {
        project.write("list", format!("icon.png\n{line}"));
        let run = project.rpack_builder("-o out -l list -b game");
        run.fails_saying(&["line 2", line, "--follow-links"]);
        project.rpack_builder("-o out -l list -b game --follow-links").succeeds();
        assert_eq!(project.rpack(&format!("cat out icon.png {line}")).succeeds(), "logosecret");
    }
}

#[cfg(unix)]
#[test]
fn escape_codes_in_names_are_printed_as_text() {
    let name = "red\x1b[31m";
    let project = Project::new(&[(&format!("in/{name}"), ""), ("list", &format!("in/{name}"))]);
    for run in [
        project.rpack_builder(&format!("-o {name}.rpack -l list -v")),
        project.rpack_builder(&format!("-o out -l {name}")),
        project.rpack(&format!("build in -o {name}.rpack")),
        project.rpack(&format!("verify {name}.rpack")),
        project.rpack(&format!("extract {name}.rpack -o {name}")),
        project.rpack("gen-list --folders in --all"),
    ] {
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("red\\u{1b}[31m") && !printed.contains('\x1b'), "{printed}");
    }
}

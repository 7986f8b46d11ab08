//! `rpack diff` and `rpack apply`.

use lysa_pack::{Format, PackBuilder};

use crate::Project;

fn two_versions(format: Format) -> Project {
    let project = Project::new(&[]);
    for (name, ending) in [("1.rpack", "The end"), ("2.rpack", "The end?")] {
        let story: String = (0..3000).map(|page| format!("{} ", page * page)).collect();
        let mut builder = PackBuilder::new();
        builder.add_bytes("story.txt", story + ending).format(format);
        builder.write(project.path(name)).unwrap();
    }
    project.rpack("diff 1.rpack 2.rpack -o 1-2.patch").succeeds();
    project
}

#[test]
fn a_patch_gives_the_new_pack_beside_the_old_or_in_its_place() {
    for format in [Format::Rpack, Format::Framed] {
        let project = two_versions(format);
        assert!(project.read("1-2.patch").len() < 500);
        for output in ["made.rpack", "1.rpack"] {
            let run = project.rpack(&format!("apply 1.rpack 1-2.patch -o {output}"));
            assert!(run.succeeds().starts_with(output));
            assert!(project.read(output) == project.read("2.rpack"));
        }
    }
}

#[test]
fn a_wrong_or_damaged_patch_is_named_and_writes_nothing() {
    let project = two_versions(Format::Framed);
    project.write("cut.patch", &project.read("1-2.patch")[..150]);
    for (arguments, words) in [
        ("1.rpack cut.patch", ["cut.patch", "damaged or cut off"]),
        ("2.rpack 1-2.patch", ["2.rpack", "already the pack"]),
        ("cut.patch 1-2.patch", ["1-2.patch", "another version"]),
        ("1-2.patch 1.rpack", ["1.rpack", "not a patch"]),
    ] {
        project.rpack(&format!("apply {arguments} -o made.rpack")).fails_saying(&words);
        assert!(!project.path("made.rpack").exists());
    }
}

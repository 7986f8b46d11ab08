use lysa_decode::ErrorKind;
use lysa_decode::shader::{Shader, Stage};

use crate::support::*;

#[test]
fn reads_glslang_output_in_either_byte_order() {
    let file = fixture("tint.frag.spv");
    let shader = Shader::decode(&file).unwrap();
    assert_eq!(words(shader.words()), file);
    assert_eq!(shader.version(), (1, 0));
    let [entry] = shader.entry_points() else { panic!("{shader:?}") };
    assert_eq!((&*entry.name, entry.stage), ("main", Stage::Fragment));

    let swapped: Vec<u8> = shader.words().iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(Shader::decode(&swapped).unwrap(), shader);
}

#[test]
fn names_what_is_wrong() {
    assert_fails(Shader::decode(b"#version 450\n"), ErrorKind::Invalid, "not a compiled SPIR-V");
    let module = |body: &[u32]| words(&[&[0x0723_0203, 0x1_0000, 0, 9, 0], body].concat());
    assert_fails(Shader::decode(&module(&[17])), ErrorKind::Invalid, "word 5: an instruction has");
    assert_fails(Shader::decode(&module(&[])), ErrorKind::Invalid, "0 memory models");
    assert_fails(Shader::decode(&module(&[3 << 16 | 14, 0, 1])), ErrorKind::Invalid, "no entry");
}

#[test]
fn withstands_bad_input() {
    // The last function is only called, so a cut just before it leaves the entry point whole.
    let file = fixture("tint.frag.spv");
    assert_cuts_fail(&file, 1, |file| Shader::decode(&file));
    assert_survives_damage(&file, 500, |file| Shader::decode(&file));
    assert_any_alignment(&file, |file| Shader::decode(&file));
}

//! The program needs no file beside it.

use std::env;
use std::process::Command;

#[test]
fn the_embedded_files_are_printed() {
    let program = env!("CARGO_BIN_EXE_embedded-pack");
    let output = Command::new(program).current_dir(env::temp_dir()).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, "text/end.txt: The end\ntext/intro.txt: Once upon a time\n");
}

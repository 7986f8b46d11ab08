//! The format contract has not drifted, and the ports pass it.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::support::{must_fail, tracked};

pub fn check(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo xtask fixtures --check").run()?;

    let scratch = sh.create_temp_dir()?;
    let (reader, sources) = (scratch.path().join("reader"), tracked(sh, "ports/c/*.c")?);
    let warnings = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror".split(' ');
    let sanitizer = ["-fsanitize=undefined", "-fno-sanitize-recover=all"];
    cmd!(
        sh,
        "cppcheck --quiet --enable=warning,portability --inline-suppr --error-exitcode=1 ports/c"
    )
    .run()?;
    cmd!(sh, "gcc -std=c11 -O1 {warnings...} {sanitizer...} {sources...} -lm -o {reader}").run()?;

    cmd!(sh, "node ports/check.js {reader} .assets .rpack .skap").run()?;
    cmd!(sh, "node ports/check.js ports/python/read_compressed.py .rpack-framed .rpack-later")
        .run()?;
    cmd!(sh, "node ports/check.js").run()?;
    // A reader that prints the same for every file must not pass.
    sh.write_file(&reader, "#!/bin/sh\necho {}\n")?;
    must_fail(cmd!(sh, "node ports/check.js {reader} .packs.json"), ".packs.json")
}

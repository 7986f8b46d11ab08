use std::io;

use lysa_cli_support::write_lines;
use lysa_skap_build::Fault;

pub fn print(faults: &[Fault]) {
    for fault in faults {
        _ = write_lines(&mut io::stderr(), fault);
    }
}

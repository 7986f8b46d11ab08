//! Where a pack's bytes go.

use std::io::{Seek, Write};

/// Both traits behind one `dyn`, so that the writers are compiled once.
pub(super) trait Output: Write + Seek {}

impl<W: Write + Seek> Output for W {}

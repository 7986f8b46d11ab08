//! The reader, the writer and the scene graph, through the public API.

mod samples;

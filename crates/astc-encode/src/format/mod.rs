//! The facts of the format, which the encoder and the decoder share. They follow the ASTC chapter of
//! the Khronos Data Format Specification.

#![cfg_attr(not(feature = "encode"), allow(dead_code))]

pub mod mode;
pub mod partition;
pub mod range;
pub mod sequence;

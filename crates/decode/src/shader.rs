//! SPIR-V modules, checked for structure. This needs no feature.

use std::collections::HashSet;
use std::fmt;

use crate::error::{bail, not_a};
use crate::{Error, Result};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// The SPIR-V specification's universal limit on the id bound.
const MAX_BOUND: u32 = 4_194_303;

const OP_MEMORY_MODEL: u32 = 14;
const OP_ENTRY_POINT: u32 = 15;
const OP_FUNCTION: u32 = 54;
const OP_FUNCTION_END: u32 = 56;
const OP_FUNCTION_CALL: u32 = 57;

/// The pipeline stage that an entry point is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    Vertex,
    /// A fragment shader.
    Fragment,
    /// A compute shader.
    Compute,
    /// Another stage, by its SPIR-V execution model number.
    Other(u32),
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name, often `main`.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
}

/// A whole SPIR-V module.
///
/// The check catches a cut, half-written or foreign file. It does not type-check the code, so it
/// does not make an untrusted shader safe to hand to a driver.
#[derive(Clone, PartialEq, Eq)]
pub struct Shader {
    words: Vec<u32>,
    entry_points: Vec<EntryPoint>,
}

impl Shader {
    /// Reads a `.spv` file as [`decode`](Self::decode) does.
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(&file))
    }

    /// Checks a module of either byte order: its header, every instruction's length, its memory
    /// model, and that each function which is entered or called is there to its end.
    pub fn decode(file: &[u8]) -> Result<Self> {
        let (chunks, remainder) = file.as_chunks();
        let to_word = match chunks.first().copied().map(u32::from_le_bytes) {
            Some(MAGIC) => u32::from_le_bytes,
            Some(other) if other.swap_bytes() == MAGIC => u32::from_be_bytes,
            _ => return Err(not_a("a compiled SPIR-V module", file)),
        };
        if !remainder.is_empty() || chunks.len() < HEADER_WORDS {
            bail!(Invalid, "the SPIR-V module is cut off after {} bytes", file.len());
        }
        let words: Vec<u32> = chunks.iter().copied().map(to_word).collect();
        let [0, 1, _, 0] = words[1].to_be_bytes() else {
            bail!(Unsupported, "the SPIR-V version word is {:#010x}, not 1.x", words[1]);
        };
        if !(1..=MAX_BOUND).contains(&words[3]) {
            bail!(Invalid, "the SPIR-V id bound {} is not from 1 to {MAX_BOUND}", words[3]);
        }
        let entry_points = Outline::of(&words)?.finish()?;
        Ok(Self { words, entry_points })
    }

    /// The module in this machine's byte order, as graphics APIs take it.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The SPIR-V version, major then minor.
    pub fn version(&self) -> (u8, u8) {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        (major, minor)
    }

    /// The entry points, of which there is at least one.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.entry_points
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shader({} words, {:?})", self.words.len(), self.entry_points)
    }
}

/// What one pass over the instructions has seen.
#[derive(Default)]
struct Outline {
    memory_models: usize,
    entry_points: Vec<EntryPoint>,
    needed_functions: Vec<u32>,
    finished_functions: HashSet<u32>,
    open_function: Option<u32>,
}

impl Outline {
    fn of(words: &[u32]) -> Result<Self> {
        let mut outline = Self::default();
        let mut at = HEADER_WORDS;
        while let Some(&first) = words.get(at) {
            let length = (first >> 16) as usize;
            match words[at..].get(1..length) {
                Some(operands) => outline.visit(first & 0xFFFF, operands),
                None if length == 0 => Err(Error::invalid("an instruction has a length of 0")),
                None => Err(Error::invalid("the SPIR-V module is cut off inside an instruction")),
            }
            .map_err(|error| error.at_field(format_args!("word {at}")))?;
            at += length;
        }
        Ok(outline)
    }

    fn visit(&mut self, opcode: u32, operands: &[u32]) -> Result<()> {
        match (opcode, operands, self.open_function) {
            (OP_MEMORY_MODEL, [_, _], None) => self.memory_models += 1,
            (OP_ENTRY_POINT, &[model, function, ref name @ ..], None) => {
                self.entry_points.push(entry_point(model, name)?);
                self.needed_functions.push(function);
            }
            (OP_FUNCTION, &[_, id, _, _], None) => self.open_function = Some(id),
            (OP_FUNCTION_CALL, &[_, _, callee, ..], Some(_)) => self.needed_functions.push(callee),
            (OP_FUNCTION_END, [], Some(id)) => {
                self.finished_functions.insert(id);
                self.open_function = None;
            }
            (
                OP_MEMORY_MODEL | OP_ENTRY_POINT | OP_FUNCTION | OP_FUNCTION_CALL | OP_FUNCTION_END,
                ..,
            ) => bail!(Invalid, "an instruction with opcode {opcode} is malformed or misplaced"),
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<EntryPoint>> {
        if self.memory_models != 1 {
            bail!(Invalid, "the SPIR-V module has {} memory models, not 1", self.memory_models);
        }
        if self.entry_points.is_empty() {
            bail!(Invalid, "the SPIR-V module has no entry point");
        }
        let mut needed = self.open_function.iter().chain(&self.needed_functions);
        match needed.find(|id| !self.finished_functions.contains(id)) {
            Some(id) => bail!(Invalid, "the SPIR-V module is cut off: function %{id} has no end"),
            None => Ok(self.entry_points),
        }
    }
}

fn entry_point(model: u32, name: &[u32]) -> Result<EntryPoint> {
    let bytes: Vec<u8> = name.iter().flat_map(|word| word.to_le_bytes()).collect();
    let name = std::ffi::CStr::from_bytes_until_nul(&bytes).ok();
    let Some(name) = name.and_then(|name| name.to_str().ok()) else {
        bail!(Invalid, "an entry point's name is not UTF-8 text ending in NUL");
    };
    let stage = match model {
        0 => Stage::Vertex,
        4 => Stage::Fragment,
        5 => Stage::Compute,
        other => Stage::Other(other),
    };
    Ok(EntryPoint { name: name.to_owned(), stage })
}

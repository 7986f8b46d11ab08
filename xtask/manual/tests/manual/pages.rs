//! Every Markdown file of the repository, and the code in it.

use std::path::Path;
use std::{fs, io};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::{DirEntry, WalkDir};

/// What the pages write for the address of the repository.
pub const PLACEHOLDER: &str = "REPOSITORY_URL";

/// The folders at the top of the repository.
pub const FOLDERS: [&str; 11] = [
    "bench",
    "crates",
    "docs",
    "examples",
    "fixtures",
    "fuzz",
    "integrations",
    "ports",
    "templates",
    "web",
    "xtask",
];

pub struct Page {
    /// From the repository's root, with `/`.
    pub path: String,
    pub blocks: Vec<Block>,
    /// The code within sentences and tables.
    pub spans: Vec<String>,
}

pub struct Block {
    /// That of the opening fence.
    pub line: usize,
    pub language: String,
    /// The other words on the fence, such as `no_run` or `file=src/main.rs`.
    pub marks: Vec<String>,
    pub text: String,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is xtask/manual")
}

/// Only the project's own places are searched, since a checkout may hold builds and notes too.
pub fn all() -> io::Result<Vec<Page>> {
    let mut names = ["CHANGELOG.md", "CONTRIBUTING.md", "README.md"].map(String::from).to_vec();
    for folder in FOLDERS {
        let files = files_in(&root().join(folder))?;
        names.extend(files.iter().map(|name| format!("{folder}/{name}")));
    }
    names.iter().filter(|name| name.ends_with(".md")).map(|name| Page::read(name)).collect()
}

/// The files below `folder`, without hidden ones and those that builds make.
pub fn files_in(folder: &Path) -> io::Result<Vec<String>> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !["target", "node_modules", "corpus"].contains(&&*name)
    };
    let mut names = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_source)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
            names.push(name.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(names)
}

impl Page {
    pub fn read(path: &str) -> io::Result<Self> {
        Ok(Self::parse(path, &fs::read_to_string(root().join(path))?))
    }

    pub fn parse(path: &str, markdown: &str) -> Self {
        let mut page = Self { path: path.to_owned(), blocks: Vec::new(), spans: Vec::new() };
        let mut open = None;
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            match (event, &mut open) {
                (Event::Start(Tag::CodeBlock(kind)), _) => {
                    open =
                        Some(Block::new(markdown[..range.start].matches('\n').count() + 1, &kind));
                }
                (Event::Text(text), Some(block)) => block.text.push_str(&text),
                (Event::End(TagEnd::CodeBlock), _) => page.blocks.extend(open.take()),
                (Event::Code(span), _) => page.spans.push(span.into_string()),
                _ => {}
            }
        }
        page
    }

    pub fn rust_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.language == "rust")
    }

    /// Bevy is built only in its own workspace, which compiles these pages' blocks.
    pub fn needs_bevy(&self) -> bool {
        self.path.starts_with("integrations/bevy/") || self.path == "docs/guide/bevy.md"
    }

    pub fn identifier(&self) -> String {
        self.path.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
    }

    pub fn place_of(&self, block: &Block) -> String {
        format!("{}:{}", self.path, block.line)
    }

    /// The nearest list of dependencies above `block`.
    pub fn dependencies_of(&self, block: &Block) -> Option<&Block> {
        self.blocks.iter().rfind(|other| other.line < block.line && other.lists_dependencies())
    }
}

impl Block {
    fn new(line: usize, kind: &CodeBlockKind<'_>) -> Self {
        let fence = match kind {
            CodeBlockKind::Fenced(fence) => &**fence,
            CodeBlockKind::Indented => "",
        };
        let mut words = fence.split([' ', ',']).map(String::from);
        let language = words.next().unwrap_or_default();
        Self { line, language, marks: words.collect(), text: String::new() }
    }

    pub fn has_main(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("fn main("))
    }

    pub fn has_mark(&self, mark: &str) -> bool {
        self.marks.iter().any(|other| other == mark)
    }

    /// The value of the mark `key=value`.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.marks.iter().find_map(|mark| mark.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn lists_dependencies(&self) -> bool {
        self.language == "toml" && self.text.contains("[dependencies]")
    }
}

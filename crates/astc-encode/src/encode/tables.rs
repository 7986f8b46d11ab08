//! All that follows from a block's size, worked out on first use.

use std::sync::OnceLock;

use super::grid::Matrices;
use super::layouts::{Layouts, Structure};
use super::patterns::Patterns;
use crate::block::Block;

pub(super) struct Tables {
    pub side: usize,
    pub matrices: Matrices,
    /// By structure, for opaque and for translucent blocks.
    layouts: [[Layouts; 2]; 4],
    /// For two and for three subsets.
    patterns: [OnceLock<Patterns>; 2],
}

impl Tables {
    pub fn of(block: Block) -> &'static Self {
        static TABLES: [OnceLock<Tables>; Block::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[block as usize].get_or_init(|| {
            let side = block.side();
            let layouts =
                Structure::ALL.map(|it| [3, 4].map(|count| Layouts::new(side, it, count)));
            Self { side, matrices: Matrices::new(side), layouts, patterns: Default::default() }
        })
    }

    #[inline(always)]
    pub fn texels(&self) -> usize {
        (self.side * self.side).min(64)
    }

    pub fn layouts(&self, structure: Structure, channels: usize) -> &Layouts {
        &self.layouts[structure as usize][channels - 3]
    }

    pub fn patterns(&self, subsets: usize) -> &Patterns {
        self.patterns[subsets - 2].get_or_init(|| Patterns::new(self.side, subsets))
    }
}

//! Which elements of an accessor to read.

/// The elements of an accessor that are wanted. Exporters often give many primitives one large
/// vertex buffer, and reading all of it for each would be quadratic.
pub(crate) enum Rows {
    All,
    /// In rising order.
    Only(Vec<u32>),
}

impl Rows {
    /// The vertices that `indices` use, which are renumbered to match. All are below `count`.
    pub fn used_by(indices: &mut [u32], count: usize) -> Self {
        if count / 8 > indices.len() {
            let mut used = indices.to_vec();
            used.sort_unstable();
            used.dedup();
            for index in indices {
                *index = used.partition_point(|row| row < index) as u32;
            }
            return Self::Only(used);
        }
        let mut is_used = vec![false; count];
        for &index in &*indices {
            is_used[index as usize] = true;
        }
        if !is_used.contains(&false) {
            return Self::All;
        }
        let used: Vec<u32> = (0..count as u32).filter(|&row| is_used[row as usize]).collect();
        let mut renumbered = vec![0; count];
        for (new, &old) in (0..).zip(&used) {
            renumbered[old as usize] = new;
        }
        for index in indices {
            *index = renumbered[*index as usize];
        }
        Self::Only(used)
    }

    /// How many are wanted of `count` elements.
    pub(super) fn len(&self, count: usize) -> usize {
        match self {
            Self::All => count,
            Self::Only(rows) => rows.len(),
        }
    }

    /// The element that goes at `position` of the result.
    pub fn row_at(&self, position: usize) -> usize {
        match self {
            Self::All => position,
            Self::Only(rows) => rows[position] as usize,
        }
    }

    /// Where element `row` goes in the result, if it is wanted.
    pub(super) fn position_of(&self, row: u32) -> Option<usize> {
        match self {
            Self::All => Some(row as usize),
            Self::Only(rows) => rows.binary_search(&row).ok(),
        }
    }
}

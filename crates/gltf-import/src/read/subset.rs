//! Renumbers the items that a scene uses.

/// Some of the items of one of the file's lists. An item's position here is its index in the scene.
pub(super) struct Subset(Vec<usize>);

impl Subset {
    pub fn new(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut indices: Vec<usize> = indices.into_iter().collect();
        indices.sort_unstable();
        indices.dedup();
        Self(indices)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }

    pub fn find(&self, index: usize) -> Option<usize> {
        self.0.binary_search(&index).ok()
    }

    /// The position of an item that is known to be here.
    pub fn position(&self, index: usize) -> usize {
        self.0.partition_point(|&other| other < index)
    }
}

use alloc::vec;
use alloc::vec::Vec;

/// Child lists that have been shown to form trees.
pub struct Forest {
    pub parents: Vec<Option<usize>>,
    /// Every node after its parent, the roots first.
    pub order: Vec<usize>,
    pub root_count: usize,
}

impl Forest {
    /// Every child must be below `count`. Fails with a faulty node and its fault.
    pub fn new<I: Iterator<Item = usize>>(
        count: usize,
        children: impl Fn(usize) -> I,
    ) -> Result<Self, (usize, &'static str)> {
        let mut parents = vec![None; count];
        for parent in 0..count {
            for child in children(parent) {
                if parents[child].replace(parent).is_some() {
                    return Err((child, "it is listed as a child twice"));
                }
            }
        }

        let mut order: Vec<_> = (0..count).filter(|&node| parents[node].is_none()).collect();
        let root_count = order.len();
        let mut reached = vec![false; count];
        for next in 0..count {
            let Some(&node) = order.get(next) else { break };
            reached[node] = true;
            order.extend(children(node));
        }
        match reached.iter().position(|&reached| !reached) {
            Some(node) => Err((node, "its ancestors form a cycle")),
            None => Ok(Self { parents, order, root_count }),
        }
    }
}

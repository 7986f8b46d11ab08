/// How far, in positions, the pixels' range is first taken to stop short of each end of the line.
pub type Inset = [f32; 2];

/// How hard to look for a good line.
#[derive(Clone, Copy)]
pub struct Depth {
    /// The first guesses. There is at least one.
    pub starts: &'static [Inset],
    /// Further guesses for short lines, whose positions lie at least this many levels apart. With
    /// any of these, every guess has its indices checked by decoding.
    pub spacings: &'static [f32],
    /// How often the best guess gets new endpoints from its own indices.
    pub refits: usize,
    /// How often it then has the codes around its endpoints tried one by one.
    pub polishes: usize,
    /// How many steps that goes in each direction.
    pub reach: i16,
    /// Whether to save the time of choosing the indices again, for the rounded endpoints.
    pub keeps_guess: bool,
    /// A lesser search to run as well, whose local optimum this one might otherwise pass by.
    pub includes: Option<&'static Depth>,
}

impl Depth {
    pub const fn new(starts: &'static [Inset]) -> Self {
        Self {
            starts,
            spacings: &[],
            refits: 0,
            polishes: 0,
            reach: 0,
            keeps_guess: false,
            includes: None,
        }
    }

    pub(super) const fn guesses(&self) -> usize {
        self.starts.len() + self.spacings.len()
    }

    pub const fn keeping_guess(self) -> Self {
        Self { keeps_guess: true, ..self }
    }

    pub const fn spaced(self, spacings: &'static [f32]) -> Self {
        Self { spacings, ..self }
    }

    pub const fn refitted(self, refits: usize) -> Self {
        Self { refits, ..self }
    }

    pub const fn including(self, lesser: &'static Self) -> Self {
        Self { includes: Some(lesser), ..self }
    }

    pub const fn polished(self, polishes: usize, reach: i16) -> Self {
        Self { polishes, reach, ..self }
    }
}

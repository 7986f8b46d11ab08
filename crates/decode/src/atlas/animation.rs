//! Tags, and playing them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Frame;

/// Aseprite's default, used for frames that state no duration.
const DEFAULT_DURATION: Duration = Duration::from_millis(100);

/// The order in which a tag's frames play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last and back.
    PingPong,
    /// Last to first and back.
    PingPongReverse,
}

/// A named range of frames.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tag {
    /// Its name.
    pub name: String,
    /// Indices into [`Atlas::frames`](super::Atlas::frames).
    pub frames: RangeInclusive<usize>,
    /// The order of play.
    pub direction: Direction,
    /// How many passes to play, each way of a ping-pong being one; `None` is for ever.
    pub repeat: Option<u32>,
    /// The user's text for it.
    pub user_data: Option<String>,
}

/// A tag's frames on a timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    steps: Vec<(usize, Duration)>,
    /// For an animation that ends, the number of steps that it shows.
    total_steps: Option<u128>,
}

impl Animation {
    pub(super) fn new(tag: &Tag, frames: &[Frame]) -> Self {
        let mut order: Vec<usize> = tag.frames.clone().collect();
        let pass = order.len() as u128;
        if matches!(tag.direction, Direction::Reverse | Direction::PingPongReverse) {
            order.reverse();
        }
        let turns =
            pass > 1 && matches!(tag.direction, Direction::PingPong | Direction::PingPongReverse);
        if turns {
            let way_back: Vec<usize> = order[1..order.len() - 1].iter().rev().copied().collect();
            order.extend(way_back);
        }
        let step = |index: usize| (index, frames[index].duration.unwrap_or(DEFAULT_DURATION));
        // Passes of a ping-pong share the frame at which they turn.
        let shared = u128::from(turns);
        Self {
            steps: order.into_iter().map(step).collect(),
            total_steps: tag.repeat.map(|passes| u128::from(passes) * (pass - shared) + shared),
        }
    }

    /// One cycle: each frame's index in the atlas, and how long it shows.
    pub fn steps(&self) -> &[(usize, Duration)] {
        &self.steps
    }

    /// The length of one cycle.
    pub fn duration(&self) -> Duration {
        self.steps.iter().map(|&(_, duration)| duration).sum()
    }

    /// The index in the atlas of the frame showing at `time`. An animation that has ended stays on
    /// its last frame.
    pub fn frame_at(&self, time: Duration) -> usize {
        let (time, cycle) = (time.as_nanos(), self.duration().as_nanos().max(1));
        let mut elapsed = 0;
        let within = self.steps.iter().position(|(_, duration)| {
            elapsed += duration.as_nanos();
            time % cycle < elapsed
        });
        let count = self.steps.len() as u128;
        let step = time / cycle * count + within.unwrap_or(0) as u128;
        let step = self.total_steps.map_or(step, |total| step.min(total.saturating_sub(1)));
        self.steps[(step % count) as usize].0
    }
}

use super::records::{Context, Records};
use super::sections;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{self, F32, Vector};
use crate::{ErrorKind, Interpolation, TrackKind};

/// An animation clip.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'data> {
    name: &'data str,
    pub(crate) tracks: Records<'data, Track<'data>>,
}

impl<'data> Clip<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Clip = cursor.take()?;
        let name = at.name(&record.name)?;
        let tracks = Records::new(*cursor, record.track_count, *context, Track::read);
        (*cursor, *context) = match after_sound_tracks(*cursor, record.track_count, *context) {
            Some(after) => after,
            None => tracks.check("track")?,
        };
        Ok(Self { name, tracks })
    }

    /// Its name.
    pub fn name(&self) -> &'data str {
        self.name
    }

    /// Its tracks.
    pub fn tracks(&self) -> impl ExactSizeIterator<Item = Track<'data>> + Clone + use<'data> {
        self.tracks
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.tracks().filter_map(|track| track.times.last()).fold(0.0, |end, t| t.get().max(end))
    }
}

/// What reading each track would leave, found in one tight loop, since a character can have ten
/// thousand. `None` if one has a fault, which reading it then names.
fn after_sound_tracks<'data>(
    mut cursor: Cursor<'data>,
    count: raw::U32,
    context: Context<'data>,
) -> Option<(Cursor<'data>, Context<'data>)> {
    let (records, nodes) = (cursor.take_slice(count).ok()?, context.header.node_count.get());
    let is_sound = |track: &raw::Track| {
        (track.key_count != 0)
            & (track.node.get() < nodes)
            & TrackKind::from_code(track.kind.get()).is_some()
            & Interpolation::from_code(track.interpolation.get()).is_some()
    };
    let mut keys = cursor.at(context.next_keys);
    keys.take_part(sections::keys_len(records))?;
    let after = (cursor, Context { next_keys: keys.offset(), ..context });
    records.iter().all(is_sound).then_some(after)
}

/// One animated property of one node, with at least one key.
#[derive(Clone, Copy, Debug)]
pub struct Track<'data> {
    node: usize,
    kind: TrackKind,
    interpolation: Interpolation,
    times: &'data [F32],
    keys: &'data [Vector],
}

impl<'data> Track<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Track = cursor.take()?;
        let mut stored = at.at(context.next_keys);
        let (times, keys) = sections::take_keys(&mut stored, record)?;
        context.next_keys = stored.offset();
        if times.is_empty() {
            return Err(at.error(ErrorKind::BadTrack, "a track has no keys"));
        }
        Ok(Self {
            node: at.reference(
                record.node,
                context.header.node_count,
                "a track's node does not exist",
            )?,
            kind: at.code(record.kind, TrackKind::from_code, "a track's kind is unknown")?,
            interpolation: at.code(
                record.interpolation,
                Interpolation::from_code,
                "a track's interpolation is unknown",
            )?,
            times,
            keys,
        })
    }

    /// The index of the node that it moves.
    pub fn node(&self) -> usize {
        self.node
    }

    /// The property that it animates.
    pub fn kind(&self) -> TrackKind {
        self.kind
    }

    /// What it gives between two keys.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// The time of each key, in seconds.
    pub fn times(&self) -> &'data [F32] {
        self.times
    }

    /// The keys as stored, for [`KeyRule::decode`](crate::keys::KeyRule::decode).
    pub fn keys(&self) -> &'data [Vector] {
        self.keys
    }
}

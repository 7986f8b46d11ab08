use core::fmt;

use super::sections::{NodeLayout, Sections};
use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{self, U32};
use crate::tag::Tag;

/// What reading a record needs to know of the rest of the file. Places are offsets in it.
#[derive(Clone, Copy)]
pub struct Context<'data> {
    pub header: &'data raw::Header,
    pub tag: Option<Tag>,
    pub node_layout: NodeLayout,
    pub buffers: usize,
    pub image_data: usize,
    /// The keys of the next track.
    pub next_keys: usize,
    /// The vertices in the mesh's surfaces so far.
    pub next_vertex: u32,
}

impl<'data> Context<'data> {
    pub fn new(header: &'data raw::Header, tag: Option<Tag>, sections: &Sections<'_>) -> Self {
        Self {
            header,
            tag,
            node_layout: sections.node_layout,
            buffers: sections.buffers.offset(),
            image_data: sections.image_data.offset(),
            next_keys: sections.keys.offset(),
            next_vertex: 0,
        }
    }
}

/// A run of records.
#[derive(Clone, Copy)]
pub struct Records<'data, T> {
    pub cursor: Cursor<'data>,
    pub left: u32,
    pub context: Context<'data>,
    read: fn(&mut Cursor<'data>, &mut Context<'data>) -> Result<T>,
}

impl<'data, T> Records<'data, T> {
    pub fn new(
        cursor: Cursor<'data>,
        count: U32,
        context: Context<'data>,
        read: fn(&mut Cursor<'data>, &mut Context<'data>) -> Result<T>,
    ) -> Self {
        Self { cursor, left: count.get(), context, read }
    }

    /// Reads them all, and gives the position and the context after the last.
    pub fn check(mut self, record: &'static str) -> Result<(Cursor<'data>, Context<'data>)> {
        for index in 0..self.left as usize {
            (self.read)(&mut self.cursor, &mut self.context)
                .map_err(|error| error.within(record, index))?;
        }
        Ok((self.cursor, self.context))
    }
}

impl<T> Iterator for Records<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        (self.read)(&mut self.cursor, &mut self.context).ok()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl<T> ExactSizeIterator for Records<'_, T> {}

impl<T> fmt::Debug for Records<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.left, self.cursor)
    }
}

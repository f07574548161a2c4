//! A growable array that machine code can push to.

use std::mem::offset_of;
use std::ops::{Deref, DerefMut};

/// Unlike a `Vec`, it has a known layout, and all its room holds valid items.
#[derive(Debug, Default)]
pub(crate) struct Stack<T> {
    /// Those of `items`.
    address: usize,
    room: usize,
    len: usize,
    items: Vec<T>,
}

/// Where the words that describe a [`Stack`] are, in bytes from the start of something that holds it.
#[derive(Clone, Copy)]
pub(crate) struct StackFields {
    pub(crate) address: usize,
    pub(crate) room: usize,
    pub(crate) len: usize,
}

impl<T: Copy + Default> Stack<T> {
    pub(crate) fn filled(len: usize) -> Self {
        let mut stack = Self::default();
        stack.reserve(len);
        stack.len = len;
        stack
    }

    /// The fields of a stack that starts at this byte.
    pub(crate) fn fields(at: usize) -> StackFields {
        StackFields {
            address: at + offset_of!(Self, address),
            room: at + offset_of!(Self, room),
            len: at + offset_of!(Self, len),
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn reserve(&mut self, more: usize) {
        if self.len + more > self.room {
            self.grow(self.len + more);
        }
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        self.items.resize(least.max(self.room + self.room / 2).max(8), T::default());
        (self.address, self.room) = (self.items.as_mut_ptr().expose_provenance(), self.items.len());
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.extend_by(1)[0] = item;
    }

    /// Adds so many items of any value, and gives them to be filled in.
    #[inline(always)]
    pub(crate) fn extend_by(&mut self, more: usize) -> &mut [T] {
        self.reserve(more);
        self.len += more;
        &mut self.items[self.len - more..][..more]
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T: Copy + Default> Clone for Stack<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.extend_by(self.len).copy_from_slice(self);
        copy
    }
}

impl<T> Deref for Stack<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Stack<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

//! Bytes that begin a cache line, so that a caller knows which loads cross from one to the next.

use std::ops::{Deref, DerefMut};

/// The bytes of a cache line.
const LINE: usize = 64;

#[derive(Default)]
pub struct Aligned {
    bytes: Vec<u8>,
    origin: usize,
}

impl Aligned {
    /// At least `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let bytes = vec![0; len + LINE];
        Aligned { origin: bytes.as_ptr().addr().wrapping_neg() % LINE, bytes }
    }
}

impl Deref for Aligned {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[self.origin..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.origin..]
    }
}

//! Solver state, saved so that an interrupted run can carry on. Only this module knows bincode.
//!
//! A file is the magic, the format version (`u32`), the job's name and the state in bincode's
//! standard encoding, and a CRC-32 of all that.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use bincode::de::read::{Reader, SliceReader};
use bincode::de::{Decode, Decoder, DecoderImpl};
use bincode::serde::Compat;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::Claim;
use crate::error::{During, Error, Result, refuse};
use crate::run::Run;
use crate::text::show::quoted;

const MAGIC: &[u8; 8] = b"\x89GCKP\r\n\x1a";
const VERSION: u32 = 1;
const ALLOWANCE: usize = usize::MAX / 2;

/// The saved state of one job, which this process alone may write.
#[derive(Debug)]
pub struct Checkpoint {
    claim: Claim,
    job: String,
}

impl Checkpoint {
    /// `job` names the game and everything else that gives the state its meaning.
    pub fn claim(path: &Path, job: &str, run: &Run) -> Result<Self> {
        Ok(Checkpoint { claim: Claim::take(path, run)?, job: job.to_owned() })
    }

    pub fn path(&self) -> &Path {
        self.claim.path()
    }

    /// The state last saved, if any. A damaged file, or another job's, is refused and left.
    pub fn load<State: DeserializeOwned>(&self) -> Result<Option<State>> {
        match fs::read(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => decode(&read.during("read", self.path())?, &self.job, self.path()).map(Some),
        }
    }

    pub fn save<State: Serialize>(&self, state: &State) -> Result<()> {
        let bytes = encode(&self.job, state).during("write", self.path())?;
        let mut draft = self.claim.draft()?;
        draft.write_all(&bytes).during("write", self.path())?;
        self.claim.publish(&draft)
    }

    /// Removes the state of a job that is done.
    pub fn discard(&self) -> Result<()> {
        match fs::remove_file(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.during("remove", self.path()),
        }
    }
}

fn encode<State: Serialize>(job: &str, state: &State) -> std::io::Result<Vec<u8>> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    bincode::serde::encode_into_std_write((job, state), &mut bytes, bincode::config::standard())
        .map_err(std::io::Error::other)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub fn decode<State: DeserializeOwned>(bytes: &[u8], job: &str, path: &Path) -> Result<State> {
    let damaged =
        |cause: &str| Error::damaged(path, format!("{cause}; move it away to start over"));
    let (version, _) = (bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
        .ok_or_else(|| damaged("not a gametab checkpoint"))?;
    let body = (bytes.split_last_chunk())
        .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
        .and_then(|(body, _)| body.get(MAGIC.len() + 4..))
        .ok_or_else(|| damaged("the checkpoint is damaged"))?;
    match u32::from_le_bytes(*version) {
        VERSION => {}
        0 => return Err(damaged("the checkpoint has no version")),
        _ => refuse!("{} was saved by a newer gametab; upgrade", path.display()),
    }
    let unreadable = |_| damaged("the checkpoint is unreadable");
    let config = bincode::config::standard().with_limit::<ALLOWANCE>();
    let mut decoder = DecoderImpl::new(SliceReader::new(body), config, ());
    // bincode allocates a string at the length that the file claims, up to a constant allowance.
    // Use up all of that but what this file can need: a byte decodes to 16 at most.
    let spare = ALLOWANCE.saturating_sub(body.len().saturating_mul(16));
    decoder.claim_bytes_read(spare).map_err(unreadable)?;
    let found = String::decode(&mut decoder).map_err(unreadable)?;
    if found != job {
        refuse!("{} belongs to {}, not to {}", path.display(), quoted(&found), quoted(job));
    }
    let Compat(state) = Compat::decode(&mut decoder).map_err(unreadable)?;
    match decoder.reader().peek_read(1) {
        None => Ok(state),
        Some(_) => Err(damaged("the checkpoint has bytes to spare")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_state_comes_back_only_whole_and_only_to_its_job() {
        let state = (7_u64, vec![1_u32, 2, 300]);
        let bytes = encode("heap 0.6", &state).unwrap();
        let load = |bytes: &[u8], job| decode::<(u64, Vec<u32>)>(bytes, job, Path::new("x"));
        assert_eq!(load(&bytes, "heap 0.6").unwrap(), state);
        assert!(load(&bytes, "heap 0.7").unwrap_err().to_string().contains("belongs to"));
        for place in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[place] ^= 4;
            assert!(load(&flipped, "heap 0.6").is_err());
            assert!(load(&bytes[..place], "heap 0.6").is_err());
        }
    }

    type State = (u64, Vec<Vec<u16>>, String, Option<(u128, bool)>);

    proptest! {
        #![proptest_config(seeded(2000))]

        /// The checksum is made to hold, so that the decoder meets the damage.
        #[test]
        fn a_forged_file_is_an_error_or_a_state(
            state in (
                any::<u64>(),
                prop::collection::vec(Just(vec![7_u16, 300]), 0..4),
                "[a-z]{0,9}",
                any::<Option<(u128, bool)>>(),
            ),
            edits in prop::collection::vec((0..99_usize, prop_oneof![any::<u8>(), 250..=255_u8]), 0..4),
        ) {
            let mut bytes = encode::<State>("job", &state).unwrap();
            let length = bytes.len() - 4;
            bytes.truncate(length);
            edits.iter().for_each(|&(place, byte)| bytes[place % length] = byte);
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            let loaded = decode::<State>(&bytes, "job", Path::new("x"));
            let is_intact = bytes == encode("job", &state).unwrap();
            prop_assert_eq!(loaded.is_ok_and(|found| found == state), is_intact);
        }
    }
}

//! Solver state, saved so that an interrupted run can carry on. Only this module knows bincode.
//!
//! A file is the magic, the format version (`u32`), the job's name and the state in bincode's
//! standard encoding, and a CRC-32 of all that.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::Claim;
use crate::error::{During, Error, Result, refuse};
use crate::text::show::quoted;

const MAGIC: &[u8; 8] = b"\x89GCKP\r\n\x1a";
const VERSION: u32 = 1;
const LONGEST_NAME: usize = 1 << 20;

/// The saved state of one job, which this process alone may write.
#[derive(Debug)]
pub struct Checkpoint {
    claim: Claim,
    job: String,
}

impl Checkpoint {
    /// `job` names the game and everything else that gives the state its meaning.
    pub fn claim(path: &Path, job: &str) -> Result<Self> {
        Ok(Checkpoint { claim: Claim::take(path)?, job: job.to_owned() })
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
    if u32::from_le_bytes(*version) != VERSION {
        refuse!("{} was saved by a newer gametab", path.display());
    }
    let config = bincode::config::standard();
    let unreadable = |_| damaged("the checkpoint is unreadable");
    let (found, used): (String, _) =
        bincode::serde::decode_from_slice(body, config.with_limit::<LONGEST_NAME>())
            .map_err(unreadable)?;
    if found != job {
        refuse!("{} belongs to {}, not to {}", path.display(), quoted(&found), quoted(job));
    }
    // Borrowing checks each length against the bytes that are there before it allocates.
    Ok(bincode::serde::borrow_decode_from_slice(&body[used..], config).map_err(unreadable)?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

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
}

//! The games of a sweep: patterns and files of them, and their division into shards.

use std::collections::BTreeMap;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result, bad_input, refuse};
use crate::games::heap::Rules;
use crate::text::number;
use crate::text::show::{grouped, quoted};

const MOST_GAMES: usize = 1 << 20;
const MOST_SHARDS: u64 = 100_000;

/// Games by their canonical spelling, each once.
#[derive(Default)]
pub struct Games(pub BTreeMap<String, Rules>);

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Games {
    /// Adds the games of a pattern, in which `?` is any octal digit, or 0 or 4 before the point.
    pub fn add_pattern(&mut self, pattern: &str) -> Result<()> {
        let places: Vec<usize> = pattern.match_indices('?').map(|(place, _)| place).collect();
        let choices = |place: usize| match pattern[place..].contains('.') {
            true => &b"04"[..],
            false => b"01234567",
        };
        let count = places.iter().fold(1, |all: usize, &at| all.saturating_mul(choices(at).len()));
        if count.saturating_add(self.0.len()) > MOST_GAMES {
            refuse!("a sweep may have up to {} games", grouped(MOST_GAMES as u64));
        }
        let mut code = pattern.as_bytes().to_vec();
        for mut number in 0..count {
            for &place in &places {
                code[place] = choices(place)[number % choices(place).len()];
                number /= choices(place).len();
            }
            let rules = String::from_utf8_lossy(&code).parse::<Rules>();
            let rules = match places.is_empty() {
                true => rules?,
                false => {
                    rules.map_err(|error| error.at(format!("the pattern {}", quoted(pattern))))?
                }
            };
            self.0.insert(rules.to_string(), rules);
        }
        Ok(())
    }

    /// Adds a pattern from each line. It may be in quotes, or the first field of a CSV.
    pub fn add_lines(&mut self, text: &str) -> Result<()> {
        let mut is_first = true;
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default().trim();
            let field = match line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
                Some((field, _)) => field.trim(),
                // Only a set has commas of its own.
                None if line.contains(':') => line.trim_end_matches([',', ';']),
                None => line.split([',', ';', '\t']).next().unwrap_or_default().trim(),
            };
            let is_heading = ["code", "rules", "game"].contains(&&*field.to_lowercase());
            if line.trim_matches([',', ';', '"']).is_empty()
                || std::mem::take(&mut is_first) && is_heading
            {
                continue;
            }
            // A spreadsheet set to a decimal comma writes 0.77 as 0,77.
            if field.parse::<u8>().is_ok() {
                bad_input!("line {number}: {} is not a code; it needs a point", quoted(line));
            }
            self.add_pattern(field).map_err(|error| error.at(format!("line {number}")))?;
        }
        Ok(())
    }

    /// Names the whole list, in 16 hexadecimal digits.
    pub fn digest<'a>(codes: impl IntoIterator<Item = &'a String>) -> String {
        let hash = codes
            .into_iter()
            .fold(Sha256::new(), |hash, c| hash.chain_update(c).chain_update("\n"));
        format!("{:x}", hash.finalize())[..16].to_owned()
    }

    /// Deals the games out in a fixed shuffle, since hard codes tend to be alike.
    pub fn shard(self, Shard { index, count }: Shard) -> Games {
        let mut games: Vec<_> = self.0.into_iter().collect();
        games.sort_by_cached_key(|(code, _)| Games::digest([code]));
        Games(games.into_iter().skip(index as usize - 1).step_by(count as usize).collect())
    }
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_SHARDS
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let Some((index, count)) = typed.split_once('/') else {
            bad_input!("{} is not a shard like 2/8", quoted(typed));
        };
        let shard = Shard { index: number::whole(index)?, count: number::whole(count)? };
        if !shard.is_valid() {
            bad_input!("in I/K, I runs from 1 to K, and K goes up to {}", grouped(MOST_SHARDS));
        }
        Ok(shard)
    }
}

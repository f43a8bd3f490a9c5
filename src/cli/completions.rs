//! `gametab completions`.

use super::shared::with_stdout;
use crate::error::Result;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab completions bash > ~/.local/share/bash-completion/completions/gametab
  gametab completions fish > ~/.config/fish/completions/gametab.fish")]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // The generator panics on a failed write, so it gets memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "gametab", &mut script);
    with_stdout(|out| Ok(out.write_all(&script)?))
}

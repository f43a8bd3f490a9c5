#!/bin/sh
# Installs gametab with pip, from a wheel built here and from the git repository's HEAD, and uses each.
# MATURIN_PEP517_ARGS goes to the builds: `--profile dev` makes the check quicker.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Both builds share one target folder, so the dependencies are compiled once at most.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}" PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
unset GAMETAB GAMETAB_DIR PYTHONPATH

# The environment is not on the path, so the package must find its own program.
use() {
    venv/bin/gametab --version
    venv/bin/python - <<'END'
from importlib import metadata
from pathlib import Path

import gametab

assert Path(gametab.__file__).with_name("py.typed").exists()
assert any(file.name == "LICENSE-DejaVu" for file in metadata.files("gametab"))
assert gametab.heap("0.77", max=200).frame().grundy[11] == 6
END
}

python3 -m venv venv
venv/bin/pip wheel --no-deps "$root"
venv/bin/pip install --no-compile gametab-*.whl
use
venv/bin/pip uninstall --yes gametab
venv/bin/pip install "git+file://$root@$(git -C "$root" rev-parse HEAD)"
use

echo "Both installs by pip work."

#!/bin/sh
# Installs what the notebooks need into .venv, builds gametab, and runs every notebook.
# The finished copies, with their pictures, go to target/notebooks.
# VENV names another environment, and GAMETAB a binary to use in place of building one.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
venv=${VENV:-$root/.venv}

[ -x "$venv/bin/python" ] || python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --requirement "$root/notebooks/requirements.txt"

if [ -z "${GAMETAB:-}" ]; then
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
    GAMETAB=${CARGO_TARGET_DIR:-$root/target}/release/gametab
fi
# A notebook runs in its own folder, so a relative path would not do.
GAMETAB=$(command -v "$GAMETAB")
GAMETAB=$(cd "$(dirname "$GAMETAB")" && pwd)/$(basename "$GAMETAB")
export GAMETAB

"$venv/bin/python" -m nbconvert --to notebook --execute \
    --output-dir "$root/target/notebooks" "$root"/notebooks/*.ipynb

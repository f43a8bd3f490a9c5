#!/bin/sh
# Installs gametab and what the notebooks need into .venv, and runs every notebook.
# The finished copies, with their pictures, go to target/notebooks.
# VENV names another environment, and GAMETAB a binary to use in place of building one.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
venv=${VENV:-$root/.venv}
GAMETAB_DIR=$(mktemp -d)
export GAMETAB_DIR
trap 'rm -rf "$GAMETAB_DIR"' EXIT

install() {
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

[ -x "$venv/bin/python" ] || python3 -m venv "$venv"
install --requirement "$root/notebooks/requirements.txt"
if [ -z "${GAMETAB:-}" ]; then
    install "$root"
else
    # A notebook runs in its own folder, so a relative path would not do.
    GAMETAB=$(command -v "$GAMETAB")
    GAMETAB=$(cd "$(dirname "$GAMETAB")" && pwd)/$(basename "$GAMETAB")
    export GAMETAB PYTHONPATH="$root/python"
fi

"$venv/bin/python" -m nbconvert --to notebook --execute \
    --output-dir "$root/target/notebooks" "$root"/notebooks/*.ipynb

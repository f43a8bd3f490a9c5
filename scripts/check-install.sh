#!/bin/sh
# Installs gametab from its packaged crate and from its git repository. Each installed program then
# runs the README's commands in an empty folder, and must print what the README shows.
#
# The crate is made from the working tree, and the git install from HEAD. Arguments go to
# `cargo install`: --debug makes the check quicker.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"
# Both installs share one target folder, so the dependencies are compiled once at most.
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
export CARGO_TARGET_DIR

fail() {
    echo "check-install: $*" >&2
    exit 1
}

# Runs the commands of the README's console blocks with the program installed under $1.
run_readme() {
    [ "$("$1/bin/gametab" --version)" = "gametab $version" ] || fail "$1 has another version"
    mkdir "$1/empty"
    sed -n '/^```console$/,/^```$/s/^\$ //p' README.md >"$1/commands"
    sed -n '/^```console$/,/^```$/{/^```/d;/^\$ /d;/^\.\.\.$/d;s/ *$//;p;}' README.md >"$1/shown"
    [ -s "$1/commands" ] || fail "the README shows no command"
    while IFS= read -r command; do
        echo "\$ $command" >&2
        # Exit code 1 is a verdict, such as a counterexample.
        (cd "$1/empty" && unset GAMETAB_DIR && PATH="$1/bin:$PATH" sh -c "$command" </dev/null) ||
            [ $? = 1 ] || fail "this failed: $command"
    done <"$1/commands" >"$1/output"
    sed 's/ *$//' "$1/output" >"$1/printed"
    if grep -Fxv -f "$1/printed" "$1/shown" | grep .; then
        fail "the README shows the lines above, which were not printed"
    fi
}

version=$(cargo pkgid | sed 's/.*[#@]//')

# Installing the crate is the build that --no-verify leaves out.
cargo package --locked --allow-dirty --no-verify
crate=$CARGO_TARGET_DIR/package/gametab-$version.crate
if tar -tzf "$crate" | grep -E '^[^/]*/tables/|\.(gtab|checkpoint|npy)$'; then
    fail "the package holds the generated files above"
fi
tar -xzf "$crate" -C "$scratch"
cargo install "$@" --locked --path "$scratch/gametab-$version" --root "$scratch/from-crate"
run_readme "$scratch/from-crate"

cargo install "$@" --locked --git "file://$root" --rev "$(git rev-parse HEAD)" \
    --root "$scratch/from-git" gametab
run_readme "$scratch/from-git"

echo "Both installs run the README's commands."

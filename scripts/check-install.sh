#!/bin/sh
# Installs gametab from its packaged crate and from its git repository. Each installed program then
# runs the README's commands in an empty folder, and must print and exit as the README shows.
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
    # Each command is listed after its exit status: 0, or what a following `echo $?` shows.
    sed -n '/^```console$/,/^```$/{/^```/d;s/ *$//;p;}' README.md | awk -v shown="$1/shown" '
        BEGIN { printf "" >shown }
        $0 == "$ echo $?" { getline status[count]; next }
        /^\$ / { command[++count] = substr($0, 3); status[count] = 0; next }
        $0 != "..." { print >shown }
        END { for (k = 1; k <= count; k++) print status[k], command[k] }
    ' >"$1/commands"
    [ -s "$1/commands" ] || fail "the README shows no command"
    while read -r expected command; do
        echo "\$ $command" >&2
        status=0
        # Without these options, a pipeline or a loop would hide all but its last status.
        (cd "$1/empty" && unset GAMETAB_DIR &&
            PATH="$1/bin:$PATH" bash -e -o pipefail -c "$command" </dev/null) || status=$?
        [ "$status" = "$expected" ] || fail "this exits with $status, not $expected: $command"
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

# shellcheck shell=bash disable=SC2154 # scripts/setup.sh sets root.
# What tests/install and tests/wheel share. Source it after scripts/setup.sh.

# Sets `work` to a folder that lasts until the script ends.
enter_empty_folder() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work" || exit
}

fail() {
    say "$0: $*"
    exit 1
}

quietly() {
    "$@" >log 2>&1 || fail "$* failed: $(tail -n 30 log)"
}

# commit_copy FOLDER: makes a repository whose branch `main` has the files of the last commit.
commit_copy() {
    git init --quiet "$1"
    git -C "$root" archive HEAD | tar -x -C "$1"
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email= commit --quiet --message=copy
    git -C "$1" branch --move --force main
}

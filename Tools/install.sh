#!/bin/sh
# Usage: install.sh PROGRAM PREFIX [DESTDIR]
# Installs the program with pyxform, its languages, icons, manual page, completions, guides and samples.
set -eu
program=$1 prefix=$2 root=${3:-}$2
source=$(dirname "$0")/..
umask 022
# shellcheck source=Tools/target.sh
. "$source/Tools/target.sh"

# Debian's zsh looks in one folder for packages, and in another for all else.
[ "$prefix" = /usr ] && zsh=vendor-completions || zsh=site-functions

# FILE, and the command that prints it.
generate() {
  file=$root/share/$1
  shift
  mkdir -p "$(dirname "$file")"
  run "$program" "$@" >"$file"
}

install -D -s --strip-program "$strip" "$program" "$root/bin/satchel"
rm -rf "$root/lib/satchel/pyxform"
mkdir -p "$root/lib/satchel/pyxform"
tar -c -C "$source/.build/pyxform" --exclude __pycache__ --exclude ./installed --mode u=rwX,go=rX . |
  tar -x -C "$root/lib/satchel/pyxform" --no-same-owner
install -D -m 644 -t "$root/share/satchel/languages" "$source"/Languages/*.po
install -D -m 644 -t "$root/share/applications" "$source"/Desktop/*.desktop
sed -i "s|^Exec=|Exec=$prefix/bin/|" "$root"/share/applications/satchel-*.desktop
install -D -m 644 -t "$root/share/icons/hicolor/scalable/apps" "$source/Desktop/satchel.svg"
generate man/man1/satchel.1 manual
generate bash-completion/completions/satchel completions bash
generate "zsh/$zsh/_satchel" completions zsh
generate fish/vendor_completions.d/satchel.fish completions fish

# With the README's own layout, so that the links between the pages hold.
rm -rf "$root/share/doc/satchel"
mkdir -p "$root/share/doc/satchel"
tar -c -C "$source" --exclude .build --exclude golden --mode u=rwX,go=rX README.md CHANGELOG.md CONTRIBUTING.md docs Formats samples |
  tar -x -C "$root/share/doc/satchel" --no-same-owner
sed -i "s|^ExecStart=/usr/bin/|ExecStart=$prefix/bin/|" "$root/share/doc/satchel/samples/satchel-depot.service"

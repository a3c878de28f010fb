#!/bin/sh
# Usage: package-deb.sh PROGRAM FOLDER
# Writes a Debian package into the folder, and prints its path. It names the libraries of the
# system that it is made on, so make it on the oldest release that it must install on.
set -eu
program=$1 folder=$2
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/debian/satchel
umask 022

"$(dirname "$0")/install.sh" "$program" /usr "$root"
gzip -9n "$root/usr/share/man/man1/satchel.1"
version=$("$program" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)

# dpkg-shlibdeps works only in a folder that looks like a source package.
touch "$stage/debian/control"
mkdir "$root/DEBIAN"
depends=$(cd "$stage" && dpkg-shlibdeps -O --ignore-missing-info "$root/usr/bin/satchel")

# The SQL needs a newer SQLite than its symbols show.
depends=$(echo "$depends" | sed 's/libsqlite3-0 ([^)]*)/libsqlite3-0 (>= 3.38)/')

cat >"$root/DEBIAN/control" <<CONTROL
Package: satchel
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Satchel} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}, libjs-leaflet
Recommends: ca-certificates, python3 (>= 3.10), udisks2, xdg-utils
Section: utils
Priority: optional
Description: field reports and photos from places with no signal
 Inspectors export signed, encrypted bundles to a USB stick. A depot imports
 them, judges each change, and writes a receipt that travels back.
CONTROL
(cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)

package=$folder/satchel_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"

#!/bin/sh
# Usage: package.sh PROGRAM FOLDER
# Writes the kit into the folder, and prints its path. It needs the glibc of the system that it is
# made on, or a newer one. It holds no links, since it may be unpacked onto FAT.
set -eu
program=$1 folder=$2
here=$(dirname "$0")
# shellcheck source=Tools/target.sh
. "$here/../target.sh"
version=$(run "$program" --version | cut -d' ' -f2)
toolchain=$(realpath "$(dirname "$(realpath "$(command -v swiftc)")")/..")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
kit=$stage/satchel-$version
files=$kit/files
licences=$files/share/doc/satchel/licences
umask 022

"$here/../install.sh" "$program" "" "$files"
mkdir -p "$licences" "$files/share/satchel/leaflet"

query() { dpkg-query --admindir "$sysroot/var/lib/dpkg" "$@"; }

# PACKAGE: its licence, and where its source is.
credit() {
  cp "$sysroot/usr/share/doc/$1/copyright" "$licences/$1.txt"
  # shellcheck disable=SC2016
  query --show --showformat '${Package}: ${source:Package} ${source:Version}\n' "$1" >>"$stage/sources"
}

for library in $(list_libraries "$program" | awk '$2 == "=>" { print $3 }'); do
  # Only a debug build loads Swift's runtime. Debian lists some libraries under /lib, a link.
  real=$(realpath "$sysroot$library")
  path=${real#"$sysroot"}
  case $real in
  "$toolchain"/lib/swift/*) package='' ;;
  *) package=$({ query --search "$path" 2>/dev/null || query --search "${path#/usr}"; } | cut -d: -f1) ;;
  esac
  [ "$package" != libc6 ] || continue
  cp "$real" "$files/lib/satchel/$(basename "$library")"
  [ -z "$package" ] || credit "$package"
done
# The older kind of path also holds for what the libraries load.
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib/satchel' "$files/bin/satchel"

cp "$sysroot/usr/share/javascript/leaflet/leaflet.min.js" "$sysroot/usr/share/javascript/leaflet/leaflet.css" "$files/share/satchel/leaflet"
credit libjs-leaflet
cp -RL /usr/share/common-licenses "$licences/common-licenses"
case $toolchain in
/usr/libexec/swift) cp /usr/share/doc/swiftlang/copyright "$licences/swift.txt" ;;
*) cp "$toolchain/share/swift/LICENSE.txt" "$licences/swift.txt" ;;
esac
{
  echo "These libraries are Debian's own builds. Each line names a package, and then the source"
  echo "package and version that 'apt-get source' fetches. pyxform's licences are in lib/satchel/pyxform."
  sort -u "$stage/sources"
} >"$licences/README.txt"

install "$here/install.sh" "$kit/install.sh"
cp "$here/README.txt" "$kit/README.txt"
echo "$version $machine" >"$kit/VERSION"
(cd "$kit" && find . -type f | LC_ALL=C sort | xargs -d '\n' sha256sum >"$stage/sums")
mv "$stage/sums" "$kit/SHA256SUMS"

tar -c -C "$stage" --owner 0 --group 0 --sort name "satchel-$version" | gzip -n >"$stage/kit"
[ "$machine" = aarch64 ] && suffix=-arm64 || suffix=
mv "$stage/kit" "$folder/satchel-$version$suffix.kit.tar.gz"
echo "$folder/satchel-$version$suffix.kit.tar.gz"

#!/bin/sh
# Usage: sysroot.sh FOLDER PACKAGE…
# Unpacks Debian 13's packages for arm64 into the folder, with its Swift runtime. Nothing is
# installed, and none of their scripts is run.
set -eu
root=$1
shift
apt=$(mktemp -d)
trap 'rm -rf "$apt"' EXIT
chmod 755 "$apt"
mkdir -p "$apt/lists/partial" "$apt/archives/partial"
touch "$apt/status"

apt_for_arm64() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State="$apt" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" "$@"
}

apt_for_arm64 update
apt_for_arm64 install --yes --download-only --no-install-recommends base-files libc6-dev libstdc++-14-dev libswiftlang "$@"
(cd "$apt" && apt_for_arm64 download swiftlang)

# dpkg's own records are written too, so that the kit can credit each library.
rm -rf "$root" && mkdir -p "$root/var/lib/dpkg/info"
for file in "$apt"/archives/*.deb; do
  dpkg-deb --fsys-tarfile "$file" | tar -xv -C "$root" --no-same-owner --keep-directory-symlink |
    sed 's|^\.||; s|/$||; /^$/d' >"$root/var/lib/dpkg/info/$(dpkg-deb --field "$file" Package).list"
  dpkg-deb --field "$file" Package Version Source Architecture Maintainer Description
  printf 'Status: install ok installed\n\n'
done >"$root/var/lib/dpkg/status"
dpkg-deb --fsys-tarfile "$apt"/swiftlang_*.deb |
  tar -x -C "$root" --no-same-owner ./usr/libexec/swift/lib/swift ./usr/libexec/swift/lib/swift_static
ln -s /usr/libexec/swift/lib/clang "$root/usr/libexec/swift/lib/clang"

#!/bin/sh
# Installs Debian's own Swift, unless there is one on the path.
set -eu
! command -v swift >/dev/null || exit 0

if ! grep -qs '^1[3-9]' /etc/debian_version; then
  echo "There is no swift on the path, and only Debian 13 has one that is new enough." >&2
  echo "Install Swift 6 from https://www.swift.org/install/ and run this again." >&2
  exit 1
fi
"$(dirname "$0")/need-packages.sh" swiftlang libc6-dev g++

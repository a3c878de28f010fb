# shellcheck shell=sh disable=SC2034
# The machine that a program was built for: this one, or arm64 if $SYSROOT has its libraries.
sysroot=${SYSROOT:-}
if [ -z "$sysroot" ]; then
  machine=$(uname -m) strip=strip
  run() { "$@"; }
  list_libraries() { ldd "$1"; }
else
  machine=aarch64 strip=aarch64-linux-gnu-strip
  run() { qemu-aarch64 -L "$sysroot" "$@"; }
  list_libraries() { run -E LD_TRACE_LOADED_OBJECTS=1 "$1"; }
fi

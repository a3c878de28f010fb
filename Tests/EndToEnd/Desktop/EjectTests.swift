import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct EjectTests {
  /// The real udisks runs in a `/run` of its own, and knows of this one disk only.
  private static let udisks = #"""
    mount -t tmpfs none /run
    truncate -s 32M image; mkfs.ext4 -q -L STICK image
    loop=$(losetup --find --show image)
    trap 'kill $(jobs -p); losetup --detach $loop' EXIT
    mkdir -p /run/udev/data /run/dbus
    printf 'I:1\nE:ID_FS_USAGE=filesystem\nE:ID_FS_TYPE=ext4\nE:ID_FS_LABEL_ENC=STICK\n' > /run/udev/data/b$(stat -c %Hr:%Lr $loop)
    bus=/run/dbus/system_bus_socket
    dbus-daemon --session --address=unix:path=$bus --nofork &
    until [ -e $bus ]; do sleep 0.1; done
    /usr/libexec/udisks2/udisksd >/dev/null &
    until udisksctl info -b $loop | grep ext4 >/dev/null; do sleep 0.1; done

    """#

  /// No test can plug a stick in, so lsblk is made to call this one disk such a thing.
  private static let box = #"""
    mount -t tmpfs none /media
    mkdir bin; printf '#!/bin/sh\n/usr/bin/lsblk "$@" %s | sed "/hotplug/s/false/true/"\n' $loop > bin/lsblk; chmod +x bin/lsblk
    PATH=$PWD/bin:$PATH satchel device serve --store device --lan 127.0.0.1:0 --quiet > address &
    until [ -s address ]; do sleep 0.1; done
    url=$(head -n 1 address)
    curl -sfL -b jar -c jar $url >/dev/null
    until curl -sf -b jar ${url%\?*}sync | grep -o 'It is safe to unplug'; do sleep 0.2; done
    sleep 2
    findmnt -S $loop || echo unmounted
    debugfs -R 'ls /satchel' image 2>/dev/null | tr ' ' '\n' | grep -c '\.satchel$'
    """#

  private static let button = #"""
    mkdir -p media/STICK; mount $loop media/STICK
    until udisksctl info -b $loop | grep media/STICK >/dev/null; do sleep 0.1; done
    satchel device serve --store device --media $PWD/media --quiet > address &
    until [ -s address ]; do sleep 0.1; done
    base=$(cut -d'?' -f1 address)
    page() { curl -sfL -b jar -c jar -H "Origin: $(cut -d/ -f1-3 address)" "$@"; }
    press() {
      page -d '' "$base$button" >/dev/null
      until page ${base}sync | grep -oE 'STICK (is|was not) ejected'; do sleep 0.1; done
      mountpoint -q media/STICK && echo mounted || echo unmounted
    }
    page $(cat address) >/dev/null
    button=$(page ${base}sync | grep -o 'eject?[^"]*' | sed 's/&#38;/\&/g')

    exec 3> media/STICK/open-file; press
    exec 3>&-; press
    """#

  @Test(.enabled(if: Mount.hasLoopAndFUSE, "there is no loop device here"))
  func theButtonUnmountsAStickUnlessItIsInUse() throws {
    let world = try World()
    _ = try world.device
    try world.scratch.file("eject.sh", Self.udisks + Self.button)
    let output = try world.scratch.shell("timeout 60 unshare --mount bash -eu eject.sh")
    #expect(output == "STICK was not ejected\nmounted\nSTICK is ejected\nunmounted\n")
  }

  @Test(.rule("S4"), .enabled(if: Mount.hasLoopAndFUSE, "there is no loop device here"))
  func aBoxMountsAStickSyncsItAndLeavesItUnmounted() throws {
    let world = try World()
    try world.device.add()
    try world.scratch.file("box.sh", Self.udisks + Self.box)
    #expect(
      try world.scratch.shell("timeout 60 unshare --mount bash -eu box.sh")
        == "It is safe to unplug\nunmounted\n1\n")
  }
}

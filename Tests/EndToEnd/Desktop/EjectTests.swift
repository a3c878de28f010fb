import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct EjectTests {
  /// The real udisks runs in a `/run` of its own, and knows of this one disk only.
  private static let script = #"""
    mount -t tmpfs none /run
    truncate -s 32M image; mkfs.ext4 -q image
    loop=$(losetup --find --show image)
    trap 'kill $(jobs -p); losetup --detach $loop' EXIT
    mkdir -p media/STICK /run/udev/data; mount $loop media/STICK
    printf 'I:1\nE:ID_FS_USAGE=filesystem\nE:ID_FS_TYPE=ext4\n' > /run/udev/data/b$(stat -c %Hr:%Lr $loop)

    mkdir /run/dbus; bus=/run/dbus/system_bus_socket
    dbus-daemon --session --address=unix:path=$bus --nofork &
    until [ -e $bus ]; do sleep 0.1; done
    /usr/libexec/udisks2/udisksd >/dev/null &
    until udisksctl info -b $loop | grep STICK >/dev/null; do sleep 0.1; done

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
    try world.scratch.file("eject.sh", Self.script)
    let output = try world.scratch.shell("timeout 60 unshare --mount bash -eu eject.sh")
    #expect(output == "STICK was not ejected\nmounted\nSTICK is ejected\nunmounted\n")
  }
}

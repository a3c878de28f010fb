import SatchelCore
import SatchelPlatform

/// Says which bundle to record next, and which sticks are finished.
///
/// Each stick is read at its own pace. A bundle waits only for its device's earlier ones (F4).
final class ImportSchedule {
  /// Sticks that finish together. Those that share a device must all get the same, whole receipt
  /// (R1). Folders on one disk share its room, and none can be unplugged before the others.
  struct Group {
    var sticks = Set<Path>()
    var devices = Set<PartyID>()
    fileprivate var disks = Set<UInt64>()
  }

  /// For all readers together. More takes memory, and was measured to be no quicker.
  private static let batchesAhead = 24

  let readers: [StickReader]
  private let arrivals = Semaphore()
  /// For each device, the files that are still to be recorded, in order.
  private var waitingByDevice: [PartyID: ArraySlice<Path>] = [:]
  private var groups: [Group] = []

  /// - Parameters:
  ///   - bundles: With each device's in order. Every reader keeps to this order, so the earliest
  ///     bundle that is left never waits for another.
  ///   - disk: Says which disk a bundle's receipt goes to.
  init(_ bundles: [PlannedBundle], sticksAtOnce: Int, disk: (Path) -> UInt64) {
    let sticks = Set(bundles.map(\.medium)).sorted()
    let count = min(sticks.count, sticksAtOnce)
    let readerOfStick = Dictionary(
      uniqueKeysWithValues: sticks.enumerated().map { ($1, $0 % sticksAtOnce) })
    readers = (0..<count).map { [arrivals] index in
      StickReader(
        bundles.filter { readerOfStick[$0.medium] == index },
        batchesAhead: Self.batchesAhead / count, arrivals: arrivals)
    }
    for bundle in bundles {
      waitingByDevice[bundle.header.deviceID, default: []].append(bundle.path)
      join(bundle.medium, bundle.header.deviceID, on: disk(bundle.path))
    }
  }

  /// Waits for a bundle whose turn it is. The caller then takes it from its reader.
  func next() -> (reader: StickReader, bundle: PlannedBundle)? {
    while readers.contains(where: { !$0.waiting.isEmpty }) {
      for reader in readers where reader.isReady {
        guard let bundle = reader.waiting.first,
          waitingByDevice[bundle.header.deviceID]?.first == bundle.path
        else { continue }
        waitingByDevice[bundle.header.deviceID]?.removeFirst()
        return (reader, bundle)
      }
      arrivals.wait()
    }
    return nil
  }

  /// The sticks that `bundle` was the last to hold up, with their devices.
  func finished(by bundle: PlannedBundle) -> Group? {
    guard let group = groups.first(where: { $0.sticks.contains(bundle.medium) }),
      group.devices.allSatisfy({ waitingByDevice[$0]?.isEmpty == true })
    else { return nil }
    return group
  }

  private func join(_ stick: Path, _ device: PartyID, on disk: UInt64) {
    let start = groups.partition {
      $0.sticks.contains(stick) || $0.devices.contains(device) || $0.disks.contains(disk)
    }
    var joined = start < groups.count ? groups.removeLast() : Group()
    while groups.count > start {
      let other = groups.removeLast()
      joined.sticks.formUnion(other.sticks)
      joined.devices.formUnion(other.devices)
      joined.disks.formUnion(other.disks)
    }
    joined.sticks.insert(stick)
    joined.devices.insert(device)
    joined.disks.insert(disk)
    groups.append(joined)
  }
}

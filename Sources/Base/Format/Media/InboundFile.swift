import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// A container on a medium, mended from its parity as soon as damage shows (F2).
package final class InboundFile {
  /// Neighbours share a chunk at their border, so this much of them goes to one thread.
  private static let bytesInRun = 4 << 20
  /// What a small member costs beyond its bytes.
  private static let bytesForOpening = 4096
  private static let runsToPrefetch = 4
  /// More than there are cores, since each spends part of its time waiting for a disk.
  package static let usualThreads = 2 * coreCount
  /// A larger member would push the others out of the page cache before they are read.
  private static let largestPrefetchedBytes = 32 << 20

  package let path: Path
  package private(set) var container: ContainerReader
  package private(set) var wasRepaired = false
  /// The file as it lies on the medium, or as mended.
  package private(set) var source: any SharedSource
  /// How many members are read at once.
  package var threads = usualThreads
  private let key: AgeKey
  private var tools: MediaTools

  /// - Parameter content: Its bytes, if it did not come as a file. The path then only names it.
  package init(_ path: Path, content: (any SharedSource)? = nil, key: AgeKey, tools: MediaTools)
    throws
  {
    self.path = path
    self.key = key
    self.tools = tools
    if content != nil { self.tools.parity = nil }
    let tools = self.tools
    source = try content ?? tools.environment.files.open(path)
    do {
      container = try ContainerReader(source, key: key)
    } catch let error as SatchelError where [.fileDamaged, .notForThisDepot].contains(error.code) {
      // A flipped bit in the header looks just like a file for someone else. Its name can tell.
      let isIntact =
        try error.code == .notForThisDepot ? Medium.matchesName(path, tools.environment) : false
      if isIntact == true { throw error }
      var failure =
        isIntact == false && error.code == .notForThisDepot ? .damaged(tr("It is damaged.")) : error
      let repair = try tools.firstRepair(of: source, at: path) { mended, _ in
        do { return (mended, try ContainerReader(mended, key: key)) } catch let error
          as SatchelError
        {
          if error.code == .notForThisDepot { failure = error }
          return nil
        }
      }
      guard let repair else { throw source.size == 0 ? .damaged(tr("It is empty.")) : failure }
      (source, container) = repair
      wasRepaired = true
    }
  }

  /// Lets `consume` read and hash each member, on all cores, and returns those lost to damage.
  package func readMembers(
    where isWanted: (Manifest.Member) throws -> Bool = { _ in true },
    consume: @Sendable (Manifest.Member, any ByteSource) throws -> Digest = {
      try Digest(reading: $1)
    },
    intact: (Manifest.Member) -> Void = { _ in }
  ) throws -> [Manifest.Member] {
    let members = container.manifest.members
    var damaged = try read(members.indices.filter { try isWanted(members[$0]) }, consume, intact)
    var endsWell = try Self.survives { try container.cursor().checkEnd() }
    if !wasRepaired, !damaged.isEmpty || !endsWell {
      let original = container
      let mended = try tools.firstRepair(of: source, at: path) { mended, _ -> (any SharedSource)? in
        // False parity must not spoil what was readable.
        guard let candidate = try? ContainerReader(mended, key: key), candidate.id == original.id
        else { return nil }
        container = candidate
        let remaining = try read(damaged, consume, intact)
        let endsWellNow = try Self.survives { try candidate.cursor().checkEnd() }
        guard remaining.count < damaged.count || (endsWellNow && !endsWell) else { return nil }
        damaged = remaining
        endsWell = endsWellNow
        return mended
      }
      if let mended {
        source = mended
        wasRepaired = true
      } else {
        container = original
      }
    }
    return damaged.map { members[$0] }
  }

  /// Reads the fields of its manifest. Whatever is wrong with them counts as damage.
  package func header<Header>(_ read: (Manifest) throws -> Header) throws -> Header {
    do { return try read(container.manifest) } catch {
      throw SatchelError.damaged(tr("Its manifest cannot be read: \(SatchelError(error).message)"))
    }
  }

  /// Fails unless every member is whole. A receipt or an invite is used whole or not at all.
  package func checkWhole() throws {
    guard try readMembers().isEmpty else {
      throw SatchelError.damaged(tr("It is damaged or cut off."))
    }
  }

  private func read(
    _ indices: [Int], _ consume: @Sendable (Manifest.Member, any ByteSource) throws -> Digest,
    _ intact: (Manifest.Member) -> Void
  ) throws -> [Int] {
    let container = container
    let members = container.manifest.members
    let total = indices.reduce(0) { $0 + members[$1].size }
    let runs = Self.runs(of: indices, in: members)
    let scout = container.cursor()
    var damaged: [Int] = []
    var done = 0
    var taken = 0
    try workInOrder(
      ahead: 2 * threads, threads: threads,
      next: { () -> ClosedRange<Int>? in
        guard taken < runs.count else { return nil }
        // Keep the disk a few runs ahead of the cores.
        let window = runs.dropFirst(taken).prefix(Self.runsToPrefetch)
        let newInWindow = taken == 0 ? window : window.dropFirst(Self.runsToPrefetch - 1)
        for run in newInWindow where members[run.lowerBound].size < Self.largestPrefetchedBytes {
          scout.prefetch(members: run)
        }
        taken += 1
        return runs[taken - 1]
      },
      work: { run in
        let cursor = container.cursor()
        return try run.map { index in
          (
            index,
            try Self.survives { try cursor.read(member: index) { try consume(members[index], $0) } }
          )
        }
      },
      consume: { results in
        for (index, isIntact) in results {
          if isIntact { intact(members[index]) } else { damaged.append(index) }
          done += members[index].size
        }
        try tools.environment.report(
          ProgressEvent(tr("Reading \(path.name)"), done: done, of: total))
      })
    return damaged
  }

  private static func runs(of indices: [Int], in members: [Manifest.Member]) -> [ClosedRange<Int>] {
    var runs = [ClosedRange<Int>]()
    var size = 0
    for index in indices {
      if let last = runs.last, last.upperBound == index - 1,
        size + members[index].size <= bytesInRun
      {
        runs[runs.count - 1] = last.lowerBound...index
      } else {
        runs.append(index...index)
        size = 0
      }
      size += members[index].size + bytesForOpening
    }
    return runs
  }

  private static func survives(_ body: () throws -> Void) throws -> Bool {
    do { try body() } catch let error as SatchelError where error.code == .fileDamaged {
      return false
    }
    return true
  }
}

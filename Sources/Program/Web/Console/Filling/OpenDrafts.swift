import SatchelCore
import Synchronization

/// The console's newest drafts of one kind. They are only ever in memory.
final class OpenDrafts<Keeper: Sendable>: Sendable {
  private let mostKept: Int
  private let open = Mutex<[(id: ReportID, keeper: Keeper)]>([])

  init(keeping mostKept: Int) { self.mostKept = mostKept }

  /// Nil forgets it.
  func keep(_ keeper: Keeper?, as id: ReportID) {
    let added = keeper.map { [(id, $0)] } ?? []
    open.withLock { $0 = ($0.filter { $0.id != id } + added).suffix(mostKept) }
  }

  subscript(id: String) -> Keeper? {
    open.withLock { $0.first { $0.id.description == id }?.keeper }
  }
}

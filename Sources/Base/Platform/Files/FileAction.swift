import SatchelCore

/// What was being done to a file when the system refused.
package enum FileAction {
  case lookAt, read, lock, measure, makeFolder, flush, write, remove, open, create, list, run,
    writeTo

  func failure(on path: Path) -> String {
    switch self {
    case .lookAt: tr("Could not look at \(path)")
    case .read: tr("Could not read \(path)")
    case .lock: tr("Could not lock \(path)")
    case .measure: tr("Could not measure the free space of \(path)")
    case .makeFolder: tr("Could not make the folder \(path)")
    case .flush: tr("Could not flush \(path)")
    case .write: tr("Could not write \(path)")
    case .remove: tr("Could not remove \(path)")
    case .open: tr("Could not open \(path)")
    case .create: tr("Could not create \(path)")
    case .list: tr("Could not list \(path)")
    case .run: tr("Could not run \(path)")
    case .writeTo: tr("Could not write to \(path)")
    }
  }
}

/// An operation as it reached the depot, by whatever route.
package enum Submission: Sendable {
  case unreadable(SatchelError)
  /// Not signed by the party that it names, or made for another account or depot.
  case untrusted
  case trusted(ReportOperation, hash: Digest)
}

extension Optional where Wrapped: Equatable {
  /// For an expectation that need not be given: whether there is none, or the value meets it.
  package func isNil(or value: Wrapped) -> Bool { self == nil || self == value }
}

extension Sequence {
  /// From the lowest key to the highest. Elements with the same key keep their order.
  package func sorted(on key: (Element) -> some Comparable) -> [Element] {
    sorted { key($0) < key($1) }
  }
}

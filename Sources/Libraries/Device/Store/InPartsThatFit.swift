import SatchelCore

/// Runs `body` on all the items at once, or if the disk is too full for that, on ever smaller parts
/// of them. An item that fails alone holds back no other.
func inPartsThatFit<Item>(_ items: ArraySlice<Item>, _ body: (ArraySlice<Item>) throws -> Void)
  throws
{
  do {
    try body(items)
  } catch let error as SatchelError where error.code == .diskFull && items.count > 1 {
    let firstHalf = Result { try inPartsThatFit(items.prefix(items.count / 2), body) }
    try inPartsThatFit(items.dropFirst(items.count / 2), body)
    try firstHalf.get()
  }
}

import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct AssignmentListTests {
  private let world: World

  init() throws { world = try World() }

  private func plan(_ rows: [(id: String, due: String?)]) throws {
    let assignments = rows.map { id, due in
      Assignment(
        id: id, account: "north", formID: "pump", due: due.flatMap { CalendarDay($0) },
        details: ["village": "Forêt \"\(id)\"".json])
    }
    _ = try world.depot.assignments.save(Rows(assignments))
    try world.trip()
  }

  private func page(_ typed: String = "", skipping: Int = 0, limit: Int = 99) throws -> [String] {
    try world.device.assignments.page(searching: typed, skipping: skipping, limit: limit).map(
      \.assignment.id)
  }

  @Test func whatNeedsTheInspectorComesFirstAndThenWhatIsDueFirst() throws {
    try plan([
      ("done", nil), ("queued", nil), ("undated", nil), ("late", "2027-05-01"),
      ("void", "2027-04-01"),
      ("soon", "2027-03-01"), ("draft", nil), ("returned", nil),
    ])
    let ids = try ["done", "void", "returned"].map { try world.device.add(assignment: $0) }
    try world.trip()
    try world.depot.mark(ids[1], as: .void)
    try world.depot.mark(ids[2], as: .returned)
    try world.trip()
    try world.device.add(assignment: "queued")
    _ = try world.device.drafts.start(.assignment("draft"))
    #expect(
      try page() == ["returned", "draft", "soon", "void", "late", "undated", "queued", "done"])

    try plan([("late", "2027-01-01")])
    #expect(try page(skipping: 2, limit: 2) == ["late", "soon"])
  }

  @Test func aSearchFindsOnlyWhatIsShown() throws {
    try plan([("a1", nil), ("b1", nil), ("a2", nil), ("a3", nil)])
    #expect(try page("FORET \"a", skipping: 1) == ["a2", "a3"])
    #expect(try page("village") == [])
  }
}

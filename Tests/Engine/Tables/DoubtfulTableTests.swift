import SatchelCore
import SatchelDepot
import SatchelTables
import Testing

@testable import TestSupport

/// What Satchel doubts, it does not apply.
@Suite(.failsOnHang) struct DoubtfulTableTests {
  private let world: World

  init() throws {
    world = try World(
      form: World.form.replacing(#""prefill": {"#, with: #""prefill": {"flow": "litres", "#))
  }

  @discardableResult
  private func load(_ file: Bytes, _ change: (inout ReadingOptions) -> Void = { _ in }) throws
    -> AssignmentChanges
  {
    var options = ReadingOptions()
    change(&options)
    return try world.depot.assignments.save(Table.assignments(saved: file, options).rows)
  }

  private func plan(_ cells: [String], under heading: String = "litres") -> Bytes {
    Bytes(
      "id;account;form;\(heading)\n"
        + cells.enumerated().map { "H\($0);north;pump;\($1)\n" }.joined())
  }

  private func details(_ column: String) throws -> [String?] {
    try world.depot.assignments.all().list.map { $0.assignment.details[column]?.string }
  }

  @Test(arguments: [
    (["1.200", "12,5", "25.000"], ["1200", "12,5", "25000"]),
    (["1.200", "2.5"], ["1.200", "2.5"]),
    (["1,200", "2.5"], ["1200", "2.5"]), (["1,200", "1.200.000"], ["1.200", "1.200.000"]),
  ])
  func aNumberIsSettledByItsColumn(cells: [String], stored: [String]) throws {
    try load(plan(cells))
    #expect(try details("litres") == stored)
  }

  @Test func aNumberThatNothingSettlesIsRefusedAndACodeIsLeftAlone() throws {
    #expect(
      failure { try load(plan(["1.200", "7"])) }?.faults.map(\.field) == ["row 2, column litres"])
    #expect(failure { try load(plan(["1.200", "2.5", "2,5"])) }?.faults.count == 1)
    try load(plan(["1.200", "7"])) { $0.decimalMark = .comma }
    try load(plan(["1.200", "1,5"], under: "code"))
    #expect(try details("litres") + details("code") == ["1200", "7", "1.200", "1,5"])
  }

  @Test func aShortenedNumberIsAFaultOfItsCell() throws {
    #expect(
      failure { try load(plan(["3.56938E+14"], under: "meter")) }?.faults.map(\.field) == [
        "row 2, column meter"
      ])
    let book = try world.scratch.workbook(
      "sheet.append(['id', 'account', 'form', 'meter']); sheet.append(['H', 'north', 'pump', 1234567890123450000])"
    )
    #expect(failure { try load(book) }?.faults.map(\.field) == ["row 2, column meter"])
  }

  @Test func aHiddenColumnStaysOutAndASecondSheetIsRefusedByName() throws {
    let book = try world.scratch.workbook(
      """
      sheet.title = 'North'
      for each, id in [(sheet, 'N'), (book.create_sheet('South'), 'S')]:
          each.append(['id', 'account', 'form', 'informer']); each.append([id, 'north', 'pump', 'next door'])
          each.column_dimensions['D'].hidden = True
      """)
    #expect(failure { try load(book) }?.message.contains("North, South") == true)
    try load(book) { $0.sheet = "north" }
    try load(book) { ($0.sheet, $0.readsHiddenColumns) = ("South", true) }
    #expect(try details("informer") == [nil, "next door"])
  }

  @Test func loadingThePlanAgainUndoesNoMoveAndNoCancellation() throws {
    let rows = "id,account,form,title\nH-1,north,pump,a\nH-2,north,pump,b\nH-3,south,pump,c\n"
    func states() throws -> [String] {
      try world.depot.assignments.all().list.map {
        $0.isCancelled ? "cancelled" : $0.assignment.account
      }
    }
    try load(Bytes(rows))
    _ = try world.depot.assignments.assign("H-1", to: nil)
    _ = try world.depot.assignments.assign("H-2", to: "south")
    #expect(try load(Bytes(rows)).unchanged == 3)
    #expect(try load(Bytes(rows.replacing(",b", with: ",B"))).changed == ["H-2"])
    #expect(try states() == ["cancelled", "south", "south"])
    try load(Bytes(rows.replacing("H-1,north", with: "H-1,south")))
    #expect(try states() == ["south", "south", "south"])
  }

  @Test func aNewAccountThatIsOneSlipFromAnOldOneAsksFirst() throws {
    try load(Bytes("id,account,form\n1,north,pump\n2,team1,pump\n3,team-a,pump\n"))
    #expect(
      failure { try load(Bytes("id,account,form\n4,nroth,pump\n")) }?.code == .confirmationNeeded)
    #expect(
      try load(Bytes("id,account,form\n4,team2,pump\n5,team-b,pump\n")).newAccounts == [
        "team2", "team-b",
      ])
  }

  @Test(arguments: ["\nTotal: 2 inspectors", "Total,2", "\nAsk Amina about the third"])
  func aLineUnderATeamIsNotAPerson(line: String) throws {
    let team = try Table.team(saved: Bytes("account,name\nnorth,Amina\nsouth,Baraka\n" + line))
    #expect(failure { try team.rows.refuseIfFaulty() }?.faults.count == 1)
  }
}

import SatchelCore
import SatchelDepot

/// Reports as rows, and their answers as columns that sort.
struct AnswerGrid {
  /// A real form can have a thousand questions.
  private static let columnsInView = 25
  /// What the sort key of an answer's column starts with.
  private static let answerPrefix = "answer."

  let query: ListQuery
  let columns: [AnswerTable.Column]
  /// The first of them that is in view.
  let first: Int
  /// How many reports of the list come before these.
  let start: Int
  let isCorrectable: Bool

  var order: AnswerTable.Order { Self.order(of: query) }

  static func order(of query: ListQuery) -> AnswerTable.Order {
    let keys: [String: AnswerTable.Order.Key] = [
      "received": .received, "person": .person, "assignment": .assignment, "review": .review,
    ]
    guard let name = query["sort"] else { return .newestFirst }
    let key = keys[name] ?? .answer(String(name.trimmingPrefix(answerPrefix)))
    return AnswerTable.Order(key, isDescending: query["down"] != nil)
  }

  private var shown: ArraySlice<AnswerTable.Column> {
    columns.dropFirst(first).prefix(Self.columnsInView)
  }

  func html(_ rows: [AnswerTable.Row], isMarkable: Bool) -> HTML {
    let hasPhotos = rows.contains { $0.photoCount > 0 }
    let own = [
      (tr("Report"), "assignment"), (tr("Review"), "review"), (tr("Inspector"), "person"),
      (tr("Received", context: "the day on which it came"), "received"),
    ]
    let answers = shown.map { ($0.label, Self.answerPrefix + $0.field) }
    let tickAll: HTML =
      #"<th><input type="checkbox" data-tick-all aria-label="\#(tr("Tick all on this page"))"></th>"#
    return """
      <div class="scroll" tabindex="0" role="region" aria-label="\(tr("Answers"))"><table class="grid\(if: isMarkable, " markable")"><thead><tr>\(if: isMarkable, tickAll)\
      \(own.map(heading))\(if: hasPhotos, "<th>\(tr("Photos"))</th>")\(answers.map(heading))</tr></thead>
      <tbody>\(zip(start..., rows).map { line(for: $1, at: $0, isMarkable: isMarkable, hasPhotos: hasPhotos) })</tbody></table></div>\(otherColumns)
      """
  }

  static func title(of row: AnswerTable.Row) -> String {
    row.assignment ?? tr("Report of \(row.received.readableDay)")
  }

  private func heading(_ title: String, key: String) -> HTML {
    let sortKey = query["sort"] ?? "received"
    let isSorted = key == sortKey
    let address = query.link(
      "reports", ["sort": key, "down": isSorted && !order.isDescending ? 1 : nil])
    let state: HTML = order.isDescending ? #"aria-sort="descending""# : #"aria-sort="ascending""#
    return
      #"<th \#(if: isSorted, state)><a href="\#(address)" title="\#(title)"><bdi>\#(title.abridged(to: 60))</bdi></a></th>"#
  }

  private func line(for row: AnswerTable.Row, at position: Int, isMarkable: Bool, hasPhotos: Bool)
    -> HTML
  {
    let address = query.link(toReport: row.id, at: position)
    let title = Self.title(of: row)
    let tick: HTML =
      #"<td><input type="checkbox" name="report" value="\#(row.id):\#(row.revision ?? 0)" aria-label="\#(tr("Tick \(title)"))"></td>"#
    let picture = row.picture.map {
      #"<img src="\#(link("photo", ["id": row.id, "hash": $0, "small": 1]))" alt="" loading="lazy">"#
        as HTML
    }
    let missing = Parts.badge(tr("\(row.missingPhotoCount.grouped) missing"), kind: "warn")
    let photos: HTML = """
      <td class="thumb">\(if: row.photoCount > 0, #"<a href="\#(address)" aria-label="\#(row.photoCount.counted("photo"))">\#(picture ?? "")\#(row.photoCount)</a>"#)
      \(if: row.missingPhotoCount > 0, missing)</td>
      """
    let answers = shown.map { column -> HTML in
      let text = row.answer(in: column).abridged(to: 80)
      guard isMarkable, isCorrectable, column.table.isEmpty, column.isAsked, column.kind.canBeTyped
      else {
        return #"<td dir="auto">\#(text)</td>"#
      }
      return #"<td dir="auto">\#(CorrectionPage.opener(text, for: column.field, of: row.id))</td>"#
    }
    return """
      <tr>\(if: isMarkable, tick)<th scope="row"><a href="\(address)"><bdi>\(title)</bdi></a></th>
      <td>\(Parts.badge(row.review)) \(if: row.flagCount > 0, Parts.badge(tr("Flagged"), kind: "bad"))</td>
      <td><bdi>\(row.person)</bdi></td><td>\(row.received.readableDay)</td>\(if: hasPhotos, photos)\(answers)</tr>
      """
  }

  private var otherColumns: HTML {
    guard columns.count > Self.columnsInView else { return "" }
    let links = stride(from: 0, to: columns.count, by: Self.columnsInView).map { start -> HTML in
      let title = tr("\(start + 1) to \(min(columns.count, start + Self.columnsInView))")
      return
        #"<a href="\#(query.link("reports", ["column": start]))" \#(if: start == first, #"aria-current="true""#)>\#(title)</a>"#
    }
    return #"<div class="tabs pills"><span>\#(tr("Questions"))</span>\#(links)</div>"#
  }
}

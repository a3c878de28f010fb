import SatchelApp
import SatchelCore
import SatchelDepot

/// One question's answers as a picture. Every count in it leads to its reports.
struct SummaryCard {
  private static let mostAnswers = 30
  private static let mostFreeAnswers = 15
  private static let mostAnswersByPerson = 8

  let summary: QuestionSummary
  let query: ListQuery

  private var all: AnswerSummary { summary.all }

  var html: HTML {
    let unit = summary.column.table.isEmpty ? tr("Reports") : tr("Entries")
    // Names and codes would fill the page with bars of one.
    let isFree = summary.column.choices.isEmpty && all.counts.count > Self.mostFreeAnswers
    let counts =
      isFree
      ? all.counts.prefix(Self.mostFreeAnswers).filter { $0.count > 1 }
      : Array(all.counts.prefix(Self.mostAnswers))
    let bars =
      all.spread.map(bins)
      ?? counts.map { (title: $0.label, count: $0.count, conditions: [equal($0.value)]) }
    let rest = all.counts.count - counts.count
    return """
      <section class="summary"><h2><bdi>\(summary.column.label.abridged(to: 200))</bdi></h2>\(all.spread.map(figures) ?? "")
      <table class="chart"><thead><tr><th>\(tr("Answer"))</th><th>\(unit)</th><th>\(tr("Share"))</th><th class="bar"></th></tr></thead>
      <tbody>\(lines(bars + [(tr("No answer"), all.unanswered, [equal("")])]))</tbody></table>
      \(if: rest > 0, "<p>\(tr("And \(rest, "other answer")."))</p>")\(repeated)\(if: !summary.byPerson.isEmpty, people)</section>
      """
  }

  private typealias Bar = (title: String, count: Int, conditions: [AnswerCondition])

  private func equal(_ value: String) -> AnswerCondition {
    AnswerCondition(summary.column.field, .equal, value)
  }

  private func link(
    _ text: String, to conditions: [AnswerCondition], filledBy person: String? = nil
  ) -> HTML {
    #"<a href="\#(query.link(narrowedBy: conditions, filledBy: person))"><bdi>\#(text.abridged(to: 100))</bdi></a>"#
  }

  private func bins(of spread: NumberSpread) -> [Bar] {
    let areWhole = spread.areWhole
    return spread.bins.map { bin in
      let last = bin.below - 1
      let title =
        !areWhole
        ? tr("\(bin.from.readable) to under \(bin.below.readable)")
        : last == bin.from ? last.readable : tr("\(bin.from.readable) to \(last.readable)")
      let field = summary.column.field
      return (
        title, bin.count,
        [
          AnswerCondition(field, .atLeast, bin.from.plain),
          AnswerCondition(field, .below, bin.below.plain),
        ]
      )
    }
  }

  private func lines(_ bars: [Bar]) -> [HTML] {
    let longest = bars.map(\.count).max() ?? 0
    return bars.map { title, count, conditions in
      let address = query.link(narrowedBy: conditions)
      return """
        <tr><th scope="row"><bdi>\(title.abridged(to: 100))</bdi></th><td>\(count == 0 ? "0" : link(count.grouped, to: conditions))</td>
        <td>\(count.percent(of: all.answered + all.unanswered))%</td>
        <td class="bar"><a href="\(address)" tabindex="-1" aria-hidden="true">\(Chart.bar(count, of: longest))</a></td></tr>
        """
    }
  }

  private static var figureTitles: [String] {
    [tr("Minimum"), tr("Median"), tr("Mean"), tr("Maximum")]
  }

  /// The smallest and the largest lead to their reports.
  private func figures(of spread: NumberSpread, filledBy person: String?) -> [HTML] {
    func extreme(_ value: Double) -> HTML {
      link(value.readable, to: [equal(value.plain)], filledBy: person)
    }
    return [
      extreme(spread.minimum), "\(spread.median.shortened.readable)",
      "\(spread.mean.shortened.readable)", extreme(spread.maximum),
    ]
  }

  private func figures(of spread: NumberSpread) -> HTML {
    let pairs = zip(Self.figureTitles, figures(of: spread, filledBy: nil)).map {
      "<div><dt>\($0)</dt><dd>\($1)</dd></div>" as HTML
    }
    return #"<dl class="spread">\#(pairs)</dl>"#
  }

  private var repeated: HTML {
    let links = all.repeated.prefix(Self.mostAnswers).map {
      " \(link("\($0.label) (\($0.count.grouped))", to: [equal($0.value)]))" as HTML
    }
    return
      "\(if: !links.isEmpty, #"<p class="notice warn">\#(tr("Most answers are given only once, but not these:"))\#(links)</p>"#)"
  }

  private var people: HTML {
    let answers = all.counts.sorted(on: { -$0.count }).prefix(Self.mostAnswersByPerson)
    let titles = all.spread == nil ? answers.map { $0.label.abridged(to: 40) } : Self.figureTitles
    let rows = summary.byPerson.map { person, own -> [HTML] in
      func cell(_ count: Int, _ condition: AnswerCondition) -> HTML {
        count == 0
          ? "0"
          : "\(link(count.grouped, to: [condition], filledBy: person)) <small>\(count.percent(of: own.answered + own.unanswered))%</small>"
      }
      let middle =
        all.spread == nil
        ? answers.map { cell(own.count(of: $0.value), equal($0.value)) }
        : own.spread.map { figures(of: $0, filledBy: person) } ?? titles.map { _ in "" }
      return [link(person, to: [], filledBy: person)] + middle + [cell(own.unanswered, equal(""))]
    }
    return Parts.table([tr("Filled in by")] + titles + [tr("No answer")], rows, whenEmpty: "")
  }
}

extension Double {
  fileprivate var readable: String {
    JSONNumber(plain).flatMap { JSONValue.number($0).readable } ?? plain
  }
}

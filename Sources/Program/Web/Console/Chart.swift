import SatchelCore
import SatchelDepot

/// Bars that stand beside their numbers. Their parts differ in pattern as well as in colour.
enum Chart {
  static var legend: HTML {
    """
    <svg class="patterns" aria-hidden="true"><pattern id="stripes" width="6" height="6" patternUnits="userSpaceOnUse" \
    patternTransform="rotate(45)"><rect width="3" height="6"/></pattern></svg>\
    \(key("done", tr("Done", context: "of an assignment"))) \(key("late", tr("Overdue"))) \(key("open", tr("Open", context: "of an assignment")))
    """
  }

  static func bar(_ row: ProgressRow, of longest: Int) -> HTML {
    bar(
      [("open", 0, row.planned), ("done", 0, row.done), ("late", row.done, row.overdue)],
      of: longest)
  }

  static func bar(_ count: Int, of longest: Int) -> HTML { bar([("done", 0, count)], of: longest) }

  private static func bar(_ parts: [(kind: String, start: Int, count: Int)], of longest: Int)
    -> HTML
  {
    func percent(_ count: Int) -> Double { Double(1000 * count / max(1, longest)) / 10 }
    let shapes = parts.filter { $0.count > 0 }.map {
      #"<rect class="\#($0.kind)" x="\#(percent($0.start))%" width="\#(percent($0.count))%" height="100%"/>"#
        as HTML
    }
    return #"<svg aria-hidden="true">\#(shapes)</svg>"#
  }

  private static func key(_ kind: String, _ title: String) -> HTML {
    #"<span class="key">\#(bar([(kind, 0, 1)], of: 1)) \#(title)</span>"#
  }
}

extension Int {
  /// To the nearest whole number. Only none is 0, and only all is 100.
  func percent(of total: Int) -> Int {
    guard self > 0, self < total else { return self > 0 ? 100 : 0 }
    return Swift.min(99, Swift.max(1, (200 * self + total) / (2 * total)))
  }
}

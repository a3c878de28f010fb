import SatchelApp
import SatchelDepot

/// A page of the console, or a panel on one, with what its buttons do.
protocol ConsolePart {
  var screen: ConsoleScreen { get }
}

extension ConsolePart {
  var console: Console { screen.console }
  var visitor: Visitor { screen.visitor }
  var depot: DepotEngine { screen.depot }
  var request: Request { screen.request }
}

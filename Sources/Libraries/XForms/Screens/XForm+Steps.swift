extension XForm {
  /// The controls that share a screen.
  struct Step {
    /// The groups round them, from the outside in.
    let groups: [Control]
    var controls: [Control]
  }

  /// Each group or repeat at the top is a step, and so is each run of questions between them. A
  /// long one is split, unless its author has asked for one screen.
  static func steps(of controls: [Control], in groups: [Control] = []) -> [Step] {
    let mostInRun = 15
    let mostInGroup = 30
    var steps: [Step] = []
    var run: [Control] = []
    func endRun() {
      if !run.isEmpty { steps.append(Step(groups: groups, controls: run)) }
      run = []
    }
    for control in controls {
      if control.holdsQuestions || run.count == mostInRun { endRun() }
      if !control.holdsQuestions {
        run.append(control)
      } else if control.kind == .repeating {
        steps.append(Step(groups: groups, controls: [control]))
      } else if control.appearances.contains("field-list")
        || control.descendants.count <= mostInGroup
      {
        steps.append(Step(groups: groups + [control], controls: control.children))
      } else {
        steps += Self.steps(of: control.children, in: groups + [control])
      }
    }
    endRun()
    return steps
  }
}

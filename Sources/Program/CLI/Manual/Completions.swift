/// Completion scripts, from the declarations of the commands. Each finds the command that the words
/// so far lead to, and offers its options or next words, or else files.
struct Completions {
  enum Shell: String, CaseIterable { case bash, zsh, fish }

  /// A command, or the first words of some.
  private struct Place {
    let name: String
    let words: [(word: String, help: String)]
    let options: [Option]
  }

  private let places: [Place]

  init(_ commands: [Command]) {
    func places(from words: [String]) -> [Place] {
      let command = commands.first { $0.words == words }
      let next = commands.nextWords(after: words)
      let offers = next.map { word in
        (word, commands.first { $0.words == words + [word] }?.summary ?? "Commands under \(word)")
      }
      let place = Place(
        name: (["satchel"] + words).joined(separator: " "),
        words: offers + (command?.choices ?? []).map { ($0, "") },
        options: (command?.options ?? Option.common(under: words))
          + (words.isEmpty ? [Option("--version", "Print the version")] : []))
      return [place] + next.flatMap { places(from: words + [$0]) }
    }
    self.places = places(from: [])
  }

  func script(for shell: Shell) -> String {
    switch shell {
    case .bash: bash
    case .zsh: zsh
    case .fish: fish
    }
  }

  private var names: [String] { places.dropFirst().map { quoted($0.name) } }

  /// The arms of a `case` on the place and the word before, for the options that take a value.
  private func valueArms(choices: ([String]) -> String, files: String) -> String {
    let valued = places.flatMap { place in
      place.options.filter { $0.valueName != nil }.map {
        (quoted("\(place.name) \($0.name)"), $0.choices)
      }
    }
    let arms = valued.filter { !$1.isEmpty }.map { "\($0)) \(choices($1)); return ;;" }
    return
      (arms + ["\(valued.filter(\.1.isEmpty).map(\.0).joined(separator: "|"))) \(files)return ;;"])
      .joined(separator: "\n    ")
  }

  private var bash: String {
    func list(_ words: [String]) -> String { quoted(words.joined(separator: " ")) }
    let arms = places.map {
      "\(quoted($0.name))) next=\(list($0.words.map(\.word))) flags=\(list($0.options.map(\.name))) ;;"
    }
    return """
      # shellcheck shell=bash
      _satchel() {
        local current=${COMP_WORDS[COMP_CWORD]} place=satchel word next flags
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case "$place $word" in \(names.joined(separator: "|"))) place="$place $word" ;; esac
        done
        case "$place ${COMP_WORDS[COMP_CWORD - 1]}" in
          \(valueArms(choices: { #"mapfile -t COMPREPLY < <(compgen -W \#(list($0)) -- "$current")"# }, files: ""))
        esac
        case $place in
          \(arms.joined(separator: "\n    "))
        esac
        [[ $current != -* ]] || next=$flags
        mapfile -t COMPREPLY < <(compgen -W "$next" -- "$current")
      }
      complete -o default -F _satchel satchel
      """
  }

  private var zsh: String {
    func list(_ offers: [(String, String)]) -> String {
      "(\(offers.map { quoted($1.isEmpty ? $0 : "\($0):\($1)") }.joined(separator: " ")))"
    }
    let arms = places.map {
      "\(quoted($0.name))) next=\(list($0.words)) flags=\(list($0.options.map { ($0.name, $0.help) })) ;;"
    }
    return """
      #compdef satchel
      _satchel() {
        local place=satchel word
        local -a next flags
        for word in "${(@)words[2,CURRENT-1]}"; do
          case "$place $word" in \(names.joined(separator: "|"))) place="$place $word" ;; esac
        done
        case "$place ${words[CURRENT-1]}" in
          \(valueArms(choices: { "compadd \($0.joined(separator: " "))" }, files: "_files; "))
        esac
        case $place in
          \(arms.joined(separator: "\n    "))
        esac
        if [[ $PREFIX == -* ]]; then _describe option flags
        elif (( $#next )); then _describe command next
        else _files
        fi
      }
      if [[ $funcstack[1] == _satchel ]]; then _satchel "$@"; else compdef _satchel satchel; fi
      """
  }

  private var fish: String {
    let lines = places.flatMap { place in
      let start = "complete -c satchel -n \"__satchel_at \(quoted(place.name))\""
      return place.words.map { "\(start) -f -a \($0) -d \(quoted($1))" }
        + place.options.map {
          let value =
            $0.valueName == nil
            ? ""
            : $0.choices.isEmpty ? " -r -F" : " -x -a \(quoted($0.choices.joined(separator: " ")))"
          return "\(start) -l \($0.name.dropFirst(2))\(value) -d \(quoted($0.help))"
        }
    }
    return """
      function __satchel_at
          set -l place satchel
          for word in (commandline -opc)[2..]
              contains -- "$place $word" \(names.joined(separator: " ")); and set place "$place $word"
          end
          test "$place" = "$argv[1]"
      end
      \(lines.joined(separator: "\n"))
      """
  }

  /// The same in all three shells.
  private func quoted(_ text: String) -> String { "'\(text.replacing("'", with: #"'\''"#))'" }
}

import Glibc
import SatchelCore

// The Swift runtime finds the arguments through /proc. Without them every command would print the
// help, and seem to have succeeded.
guard !CommandLine.arguments.isEmpty else {
  Terminal.errors.write(
    Bytes("error: Satchel cannot read its command line. Mount /proc, and try again.\n"))
  exit(1)
}
exit(Program.run(Array(CommandLine.arguments.dropFirst())))

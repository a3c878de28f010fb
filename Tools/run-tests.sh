#!/bin/sh
# Runs the built tests in two processes, since one keeps only a single core busy. What the
# end-to-end tests print comes last.
set -eu
cd "$(dirname "$0")/.."
log=.build/end-to-end.log
# One that mostly waits runs with the other tests, so that the two end together.
second='^EndToEndTests\.(?!EjectTests)'
tests=.build/soak/release/SatchelPackageTests.xctest
run() { $tests --testing-library swift-testing --no-parallel "$@"; }

run --filter "$second" >$log 2>&1 &
status=0
run --skip "$second" || status=1
wait $! || status=1
cat $log
exit $status

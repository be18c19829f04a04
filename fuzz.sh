#!/usr/bin/env bash
# Fuzzes the parsers with Jazzer: ./fuzz.sh [SECONDS [TARGET...]]. By default each of FuzzTarget's runs for a minute.
# One runs on each core, or as many at a time as JOBS says.
# An input that breaks one is saved in cat-server/src/test/fuzz, from where the tests replay it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
seconds=${1:-60}
shift || true

./mvnw --quiet --batch-mode -DskipTests --projects distribution --also-make package \
  dependency:build-classpath -Dmdep.outputFile=target/class-path >&2
./mvnw --quiet --batch-mode --non-recursive dependency:copy -Dmdep.stripVersion \
  -Dartifact=com.code-intelligence:jazzer:0.30.0 -DoutputDirectory=cat-server/target >&2
cd cat-server
classes=target/jazzer.jar:target/test-classes:target/classes:$(<target/class-path)
"$java" -cp "$classes" io.catamount.server.FuzzSeeds target/corpus
# catctl's parser of CAT's XML is in the module above the server.
catctl=$PWD/../distribution/target
catctl=$catctl/test-classes:$catctl/classes
(cd ../distribution && "$java" -cp "$catctl:$(<target/class-path)" io.catamount.catctl.catimport.CatXmlFuzzTarget ../cat-server/target/corpus/CAT_XML)
[[ $# -gt 0 ]] || set -- $(ls target/corpus)

# An input hangs if it takes well over the 30 s that the server gives its longest reads.
fuzz() {
  local target=$1 status=0 class=io.catamount.server.FuzzTarget findings=src/test/fuzz/$1
  [[ $target != CAT_XML ]] || class=io.catamount.catctl.catimport.CatXmlFuzzTarget findings=../distribution/$findings
  mkdir -p "$findings"
  "$java" -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dtarget="$target" -cp "$classes:$catctl" com.code_intelligence.jazzer.Jazzer \
    --target_class="$class" --instrumentation_includes='io.catamount.**' \
    --instrumentation_excludes='io.catamount.client.internal.shaded.**' --custom_hook_includes='io.catamount.**' \
    --disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection --keep_going=10 --reproducer_path=target \
    -artifact_prefix="$findings/" -max_total_time="$seconds" -timeout=45 -report_slow_units=45 -rss_limit_mb=0 \
    "target/corpus/$target" >"target/fuzz-$target.log" 2>&1 || status=1
  rmdir --ignore-fail-on-non-empty "$findings"
  faults=$(grep -c '^== Java Exception' "target/fuzz-$target.log" || true)
  [[ $faults == 0 ]] || status=1
  echo "$target: $(grep -o '^Done [0-9]* runs' "target/fuzz-$target.log" || echo stopped), $faults faults; see cat-server/target/fuzz-$target.log"
  return $status
}
export -f fuzz
export java classes catctl seconds
printf '%s\n' "$@" | xargs -P "${JOBS:-$(nproc)}" -I TARGET bash -c 'fuzz TARGET'

#!/usr/bin/env bash
# Builds the tarball and measures it, on Linux, in about fifteen minutes. --help lists the options.
# "bench.sh width" runs 2,000 and 5,000 hosts beside 100, for twelve minutes around the end of the next hour.
# "bench.sh scale" spreads the load over ten times the domains, hosts, names and so on, in about 25 minutes.
# "bench.sh queries" times reports, lookups and searches instead, in about five minutes.
# "bench.sh console" times the console's largest pages in Chromium, in about two minutes.
# "bench.sh alerts" times the evaluation of 10,000 rules, in about five minutes.
# "bench.sh diagnosis" times a diagnosis of 200 services, and a scan of ten million spans, in about three minutes.
# "bench.sh cluster" measures each part of a cluster, on 2,000 hosts, in about five minutes. It needs ENGINES_BIN, as ./test.sh sets it.
# "bench.sh otlp" measures OTLP beside Zipkin's server, in about ten minutes.
# "bench.sh client" measures the client beside its rivals instead, in under two minutes.
# "bench.sh profiles" measures a busy service with the stack sampler on and off, in about four minutes.
# "bench.sh nodes" measures the statistic nodes beside Sentinel's, in about a minute.
# "bench.sh limits" measures flow control beside Sentinel's, in about three minutes.
# "bench.sh push" times how long a change of limits takes to reach clients, in under a minute.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

case ${1:-} in
  client) main=ClientComparison ;;
  profiles) main=ProfileComparison ;;
  nodes) main=NodeComparison ;;
  limits) main=GuardComparison ;;
  *) main= ;;
esac

if [[ -n $main ]]; then
  shift
  target=$root/cat-benchmarks/target
  echo "Building the benchmark..." >&2
  (cd "$root" && ./mvnw --quiet --batch-mode -DskipTests -Pbenchmarks --projects cat-benchmarks --also-make package) >&2
  exec "$java" -Dcatamount.target="$target" -cp "$target/classes:$(<"$target/class-path")" \
    "io.catamount.benchmarks.$main" "$@"
fi

target=$root/distribution/target

if [[ ${1:-} == console || ${1:-} == alerts || ${1:-} == diagnosis || ${1:-} == cluster ]]; then
  benchmark=${1^}Benchmark
  export CHROMIUM=${CHROMIUM:-$(command -v chromium-headless-shell || command -v chromium)}
  rm -f "$target/$1-benchmark.txt"
  (cd "$root" && ./mvnw --quiet --batch-mode -Dtest=none -Dit.test=$benchmark "${@:2}" verify) >&2
  exec cat "$target/$1-benchmark.txt"
fi

echo "Building Catamount..." >&2
(cd "$root" && ./mvnw --quiet --batch-mode -DskipTests package) >&2

# Not in the system's temporary folder, which may be memory rather than a disk.
scratch=$(mktemp -d "$target/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home"
tar -xzf "$(ls -t "$target"/catamount-*.tar.gz | head -n 1)" -C "$scratch/home" --strip-components=1

if [[ ${1:-} == otlp ]]; then
  (cd "$root" && ./mvnw --quiet --batch-mode --non-recursive dependency:copy -Dmdep.stripVersion \
    -Dartifact=io.zipkin:zipkin-server:3.6.1:jar:exec -DoutputDirectory="$scratch") >&2
fi

"$java" -Dcatamount.scratch="$scratch" \
  -cp "$target/test-classes:$root/cat-testkit/target/classes:$scratch/home/lib/*:$scratch/home/client/*" \
  io.catamount.distribution.bench.Benchmark "$@"

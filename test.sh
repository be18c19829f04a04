#!/usr/bin/env bash
# Runs the formatter's check, the linters and every test.
#   --quick  only the tests that need no other server, browser or tarball, and no linter. It installs nothing.
#   --long   also the soaks and the long crash runs.
# Other arguments go to Maven.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

maven=(./mvnw --batch-mode --no-transfer-progress --threads 2)
long=false
case ${1:-} in
  --quick) exec "${maven[@]}" -Pquick package "${@:2}" ;;
  --long)
    long=true
    shift
    ;;
esac

# The client jar is tested on other Javas too. This sets JAVA8_HOME or JAVA25_HOME, unless it is set already.
find_java() {
  local release=$1 variable=JAVA$1_HOME
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/jdk$release
  [[ -z ${!variable:-} ]] || return 0
  if [[ ! -x $home/bin/java ]] && command -v micromamba >/dev/null; then
    echo "Installing Java $release in $home..." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "openjdk=$release" >&2 ||
      rm -rf "$home"
  fi
  if [[ -x $home/bin/java ]]; then
    export "$variable=$home"
  else
    echo "The tests on Java $release will be skipped. To run them, install a JDK $release and set $variable to its" \
      "folder, or install micromamba, with which this script gets conda-forge's openjdk=$release." >&2
  fi
}
find_java 8
find_java 25

# A real Prometheus reads from the server, and its checker reads what the server exports. conda-forge's prometheus lacks the
# checker, so both come out of Debian's packages, which are only unpacked. This sets PROMETHEUS or PROMTOOL, unless it is set.
find_prometheus() {
  local program=$1 variable=$2 home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/$1
  local path=${!variable:-$(command -v "$program" || echo "$home/usr/bin/$program")}
  if [[ $path == "$home"/* && ! -x $path ]] && command -v apt-get >/dev/null; then
    echo "Unpacking $program in $home..." >&2
    mkdir -p "$home"
    unpack_prometheus "$home" "$program" || { apt-get -qq update >&2 && unpack_prometheus "$home" "$program"; } || rm -rf "$home"
  fi
  if [[ -x $path ]]; then
    export "$variable=$path"
  else
    unset "$variable"
    echo "The tests with $program will be skipped. To run them, put Prometheus's $program on the PATH." >&2
  fi
}

# Newer releases give promtool a package of its own.
unpack_prometheus() (
  cd "$1" && { apt-get -qq download "$2" 2>/dev/null || apt-get -qq download prometheus; } >&2 &&
    dpkg-deb --fsys-tarfile ./*.deb | tar -x "./usr/bin/$2" && rm ./*.deb
)
find_prometheus prometheus PROMETHEUS
find_prometheus promtool PROMTOOL

# The real Alertmanager takes alerts in the tests. Debian's package is only unpacked, as installing it starts a service.
# That build reads its templates from a fixed place, which takes root to link. This sets ALERTMANAGER, unless it is set.
find_alertmanager() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/alertmanager templates=/usr/share/prometheus/alertmanager
  ALERTMANAGER=${ALERTMANAGER:-$(command -v alertmanager || command -v prometheus-alertmanager || true)}
  if [[ -z $ALERTMANAGER && ($EUID == 0 || -d $templates) ]] && command -v apt-get >/dev/null; then
    ALERTMANAGER=$home/usr/bin/prometheus-alertmanager
    if [[ ! -x $ALERTMANAGER ]]; then
      echo "Unpacking Alertmanager in $home..." >&2
      mkdir -p "$home"
      unpack_alertmanager "$home" || { apt-get -qq update >&2 && unpack_alertmanager "$home"; } || rm -rf "$home"
    fi
    if [[ -x $ALERTMANAGER && ! -d $templates ]]; then
      { mkdir -p "${templates%/*}" && ln -sfn "$home$templates" "$templates"; } || ALERTMANAGER=
    fi
  fi
  if [[ -x $ALERTMANAGER ]]; then
    export ALERTMANAGER
  else
    unset ALERTMANAGER
    echo "The tests with Alertmanager will be skipped. To run them, put alertmanager on the PATH." >&2
  fi
}

unpack_alertmanager() (
  cd "$1" && apt-get -qq download prometheus-alertmanager >&2 &&
    dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/prometheus-alertmanager ./usr/share/prometheus && rm ./*.deb
)
find_alertmanager

# The console is tested in Chromium, whose headless shell opens a page in half the time. This sets CHROMIUM, unless it is set.
find_chromium() {
  if [[ -z ${CHROMIUM:-} && $EUID == 0 ]] && ! command -v chromium-headless-shell >/dev/null && command -v apt-get >/dev/null; then
    echo "Installing Debian's chromium-headless-shell..." >&2
    {
      apt-get -qq update &&
        DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends chromium-headless-shell fonts-dejavu-core
    } >/dev/null || true
  fi
  if CHROMIUM=${CHROMIUM:-$(command -v chromium-headless-shell || command -v chromium || command -v google-chrome)}; then
    export CHROMIUM
  else
    unset CHROMIUM
    echo "The browser tests will be skipped. To run them, install Chromium, or set CHROMIUM to its executable." >&2
  fi
}
find_chromium

# OpenTelemetry's SDK for Node reports to the server in a test. This sets OTEL_NODE_MODULES.
install_node_sdk() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/otel-node
  if command -v npm >/dev/null; then
    mkdir -p "$home"
    cp cat-server/src/test/node/package*.json "$home"
    npm ci --prefix "$home" --silent --no-audit --ignore-scripts >&2
    export OTEL_NODE_MODULES=$home/node_modules
  else
    echo "The test with OpenTelemetry's SDK for Node will be skipped. To run it, install Node.js 20 or later, with npm." >&2
  fi
}
install_node_sdk

# The store modes and the cluster are tested on real servers. This sets ENGINES_BIN, unless it is set already.
find_engines() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/engines
  # PostgreSQL will not run as root, and nobody else can read root's home.
  [[ $EUID != 0 ]] || home=/var/cache/catamount/engines
  [[ -z ${ENGINES_BIN:-} ]] || return 0
  if [[ ! -x $home/bin/weed ]] && command -v micromamba >/dev/null; then
    echo "Installing PostgreSQL, MySQL, Redis and SeaweedFS in $home..." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge \
      postgresql=18 mysql-server=9 redis-server=8 seaweedfs=4.18 >&2 || rm -rf "$home"
  fi
  if [[ -x $home/bin/weed ]]; then
    export ENGINES_BIN=$home/bin
  else
    echo "The tests of the db and redis store modes and of the cluster will be skipped. To run them, install micromamba," \
      "or set ENGINES_BIN to a folder that has postgres, initdb, mysqld, redis-server and weed." >&2
  fi
}
find_engines

# The Helm chart is installed on a real API server. This sets KUBERNETES_BIN, unless it is set already.
find_kubernetes() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/kubernetes
  [[ -z ${KUBERNETES_BIN:-} ]] || return 0
  if [[ ! -x $home/bin/kube-apiserver ]] && command -v micromamba >/dev/null; then
    echo "Installing Helm, kube-apiserver and etcd in $home..." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge \
      kubernetes-helm=4 kubernetes-server=1.34 etcd >&2 || rm -rf "$home"
  fi
  if [[ -x $home/bin/kube-apiserver ]]; then
    export KUBERNETES_BIN=$home/bin
  else
    echo "The tests of the Helm chart will be skipped. To run them, install micromamba, or set KUBERNETES_BIN to a folder" \
      "that has helm, kube-apiserver and etcd." >&2
  fi
}
find_kubernetes

# Jaeger's routes are compared with a real Jaeger's. This sets JAEGER, unless it is set already.
find_jaeger() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/jaeger
  [[ -z ${JAEGER:-} ]] || return 0
  if [[ ! -x $home/bin/jaeger-all-in-one ]] && command -v micromamba >/dev/null; then
    echo "Installing Jaeger in $home..." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge jaeger-all-in-one=1.31 >&2 ||
      rm -rf "$home"
  fi
  if [[ -x $home/bin/jaeger-all-in-one ]]; then
    export JAEGER=$home/bin/jaeger-all-in-one
  else
    echo "The comparison with Jaeger will be skipped. To run it, install micromamba, or set JAEGER to jaeger-all-in-one 1.31." >&2
  fi
}
find_jaeger

# Biome is the console's formatter and linter.
lint_console() {
  local version=2.4.10
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/catamount/biome-$version
  if [[ ! -x $home/bin/biome ]] && command -v micromamba >/dev/null; then
    echo "Installing Biome in $home..." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "biome=$version" >&2
  fi
  if [[ -x $home/bin/biome ]]; then
    "$home/bin/biome" ci --error-on-warnings
  else
    npx --yes "@biomejs/biome@$version" ci --error-on-warnings
  fi
}
lint_console

# Tests spend much of their time waiting, so three groups of modules are tested side by side, each as soon as it is built.
libraries=cat-common,cat-remoting,cat-client,cat-consumer,cat-store,cat-analyzers,cat-otlp,cat-alerting
packaged=distribution,integrations/cat-compat
maven+=(-Pchecks,benchmarks "-Dcatamount.long=$long" "$@")
logs=$(mktemp -d)
trap 'jobs -p | xargs kill 2>/dev/null || true; rm -rf "$logs"' EXIT

# From clean, since the linters see only what is compiled.
build() {
  "${maven[@]}" -DskipTests -DskipITs clean install --projects "$@"
}

build "$libraries" --also-make
"${maven[@]}" --projects "$libraries" --fail-at-end surefire:test >"$logs/libraries" 2>&1 &
library_tests=$!

build "!.,!cat-testkit,!${libraries//,/,!}"
"${maven[@]}" --projects "$packaged" --fail-at-end '-Dfailsafe.excludes=**/ProfilesIT.java' \
  surefire:test failsafe:integration-test failsafe:verify >"$logs/packaged" 2>&1 &
packaged_tests=$!

# Each library once more, as another project gets it from the local repository.
status=0
./mvnw --batch-mode --no-transfer-progress --file examples/libraries clean verify || status=$?
"${maven[@]}" --projects "!${libraries//,/,!},!${packaged//,/,!}" --fail-at-end surefire:test || status=$?

wait "$library_tests" || status=$?
wait "$packaged_tests" || status=$?
cat "$logs/libraries" "$logs/packaged"

# Alone, since on a busy machine the stack sampler backs off to too few samples for its shares to be checked.
"${maven[@]}" --projects distribution -Dit.test=ProfilesIT failsafe:integration-test failsafe:verify || status=$?
((status == 0)) || echo "Some tests failed. Search the output above for BUILD FAILURE." >&2
exit "$status"

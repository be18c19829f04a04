#!/usr/bin/env bash
# Builds what is missing or out of date, and starts the server. Arguments go to bin/cat-server: try --demo.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
unpacked=$root/distribution/target/run
stamp=$unpacked/.built

changed() {
  find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main "$root/distribution/src/assembly" -newer "$stamp" | grep . >/dev/null
}

if [[ ! -e $stamp ]] || changed; then
  echo "Building Catamount..." >&2
  (cd "$root" && ./mvnw --quiet --batch-mode -Dmaven.test.skip=true package) >&2
  rm -rf "$unpacked"
  mkdir -p "$unpacked"
  tar -xzf "$(ls -t "$root"/distribution/target/catamount-*.tar.gz | head -n 1)" -C "$unpacked" --strip-components=1
  touch "$stamp"
fi
exec "$unpacked/bin/cat-server" "$@"

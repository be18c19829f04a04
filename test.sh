#!/usr/bin/env bash
# Runs the formatter's check, the linters and every test. --long adds the soaks and the long crash runs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

long=false
if [[ ${1:-} == --long ]]; then
  long=true
  shift
fi
# From clean, since the linters see only what is compiled.
exec ./mvnw --batch-mode --no-transfer-progress -Pchecks -Dcatamount.long=$long clean verify "$@"

#!/usr/bin/env bash
# Builds the tarball, starts the demo, and saves its overview as docs/overview.png, the README's picture.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

if ! CHROMIUM=${CHROMIUM:-$(command -v chromium-headless-shell || command -v chromium || command -v google-chrome)}; then
  echo "Install Chromium, or set CHROMIUM to its executable." >&2
  exit 1
fi
export CHROMIUM

./mvnw --quiet --batch-mode -Dtest=none -Dit.test=ReadmeScreenshot verify
echo "Saved docs/overview.png"

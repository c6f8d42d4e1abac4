#!/bin/sh
# Installs and builds whatever is missing or stale.
set -eu
cd "$(dirname "$0")/.."
if [ ! -f node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2
fi
node_modules/.bin/esbuild scripts/*.ts --bundle --platform=node --packages=external --log-level=warning \
  --outdir=build/scripts --out-extension:.js=.cjs --define:import.meta.filename=__filename
node build/scripts/build.cjs

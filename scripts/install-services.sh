#!/bin/sh
# Installs the real packages that the tests and the benchmark run as guests, unless they are up to date.
set -eu
cd "$(dirname "$0")/../test/services"
# Test files run side by side, and each of them may get here.
exec 9<package.json
flock 9
cmp -s package-lock.json node_modules/.installed && exit

echo 'Installing the packages of test/services, which compiles SQLite.' >&2
npm ci --ignore-scripts --no-audit --no-fund >&2
# Node's own prefix has the headers, so nothing is downloaded. -O1 compiles SQLite in a third of the time.
prefix=$(node -p 'path.resolve(process.execPath, "../..")')
(cd node_modules/better-sqlite3 && CFLAGS=-O1 CXXFLAGS="-O1 -w" JOBS=2 npm_config_nodedir="$prefix" \
  npm run --silent build-release >/dev/null)
cp package-lock.json node_modules/.installed

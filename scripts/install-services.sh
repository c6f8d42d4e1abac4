#!/bin/sh
# Installs the real packages that the tests and the benchmark run as guests, unless they are up to date.
set -eu
cd "$(dirname "$0")/../test/services"
# Test files run side by side, and each of them may get here.
exec 9<package.json
flock 9
cmp -s package-lock.json node_modules/.installed && exit

echo 'Installing the packages of test/services.' >&2
npm ci --ignore-scripts --no-audit --no-fund >&2
cp package-lock.json node_modules/.installed

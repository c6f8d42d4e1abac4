#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
PATH="$PWD/node_modules/.bin:$PATH"
tsc
tsc -p src/report/page
eslint --max-warnings 0 .
prettier --log-level warn --check .
git ls-files -co --exclude-standard '*.c' '*.h' '*.cc' | xargs -r clang-format --dry-run -Werror

#!/usr/bin/env node
require('../dist/launch.cjs').main(['exec', ...process.argv.slice(2)]);

#!/usr/bin/env node
require('../dist/launch.cjs').main(process.argv.slice(2));

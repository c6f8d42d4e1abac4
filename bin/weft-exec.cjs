#!/usr/bin/env node
require("../dist/weft.cjs").main(["exec", ...process.argv.slice(2)]);

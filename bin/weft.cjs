#!/usr/bin/env node
require("../dist/weft.cjs").main(process.argv.slice(2));

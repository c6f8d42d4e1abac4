#!/usr/bin/env -S env "WEFT_GUEST_NODE_OPTIONS=${NODE_OPTIONS}" "WEFT_GUEST_NODE_V8_COVERAGE=${NODE_V8_COVERAGE}" NODE_OPTIONS= NODE_V8_COVERAGE= node
require('../dist/launch.cjs').main(['exec', ...process.argv.slice(2)]);

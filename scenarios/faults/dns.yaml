description: Name lookups fail for a second
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 0, for: 1s, action: { type: dns, failure: servfail } }

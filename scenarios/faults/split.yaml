description: Small writes arrive in pieces
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 1s, for: 1s, action: { type: split } }

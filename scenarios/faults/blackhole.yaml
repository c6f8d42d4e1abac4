description: The open connection goes silent, and a new one works
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 1s, action: { type: blackhole } }

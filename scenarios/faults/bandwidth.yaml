description: A link carries only 200 bytes a second
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 1s, for: 1s, action: { type: degrade, links: app>echo, bandwidth: 200 } }

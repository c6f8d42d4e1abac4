description: Lost packets make TCP retransmit
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 1s, for: 2s, action: { type: degrade, loss: 0.4 } }

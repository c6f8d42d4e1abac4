description: The connection is reset just after the third request
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { on: { node: app, call: send, port: 7000, nth: 3, when: after }, action: { type: reset } }

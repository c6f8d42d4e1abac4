description: A short cut delays TCP and loses nothing
nodes:
  - { name: echo, program: node, args: [echo.js] }
  - { name: app, program: node, args: [pinger.js], workload: true, start_after: ['echo:7000'] }
events:
  - { at: 1s, for: 500ms, action: { type: activate_partition, spec: app|echo } }

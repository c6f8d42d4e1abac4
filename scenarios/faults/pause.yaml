description: The node freezes between a write and its fsync
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { on: { node: app, call: fsync, nth: 5 }, for: 2s, action: { type: pause, node: app } }

description: One fsync falls far behind
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { on: { node: app, call: fsync, nth: 5 }, action: { type: lag, by: 300ms } }

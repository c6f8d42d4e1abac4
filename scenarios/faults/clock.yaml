description: The wall clock steps back an hour. Both clocks later drift, which the node cannot see by itself
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { at: 1s, action: { type: clock_step, node: app, by: -1h } }
  - { at: 2s, for: 300ms, action: { type: clock_drift, node: app, parts_per_million: 100000 } }

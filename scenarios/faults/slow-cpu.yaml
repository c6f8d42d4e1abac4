description: Every call costs 50 times its microsecond
nodes:
  - { name: app, program: node, args: [reader.js], workload: true }
events:
  - { at: 0s, action: { type: slow_cpu, node: app, times: 50 } }

description: Space runs out, and returns
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { at: 1s, for: 300ms, action: { type: disk, node: app, enospc_after_bytes: 1000 } }

description: File operations take long
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { at: 1s, for: 1s, action: { type: disk, node: app, latency: 'fixed:300ms' } }

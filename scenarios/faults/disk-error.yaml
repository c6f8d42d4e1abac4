description: fsync fails with EIO
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { at: 1s, for: 300ms, action: { type: disk, node: app, eio_fsync: 1 } }

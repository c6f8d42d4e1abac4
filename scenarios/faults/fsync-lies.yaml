description: fsync persists nothing, which the next power cut shows
nodes:
  - { name: app, program: node, args: [writer.js], workload: true }
events:
  - { at: 50ms, for: 3s, action: { type: disk, node: app, fsync_lies: true } }
  - { on: { node: app, call: fsync, nth: 21, when: after }, for: 2s, action: { type: crash, node: app } }

description: A lying fsync and a power cut together make the replica diverge
nodes:
  - { name: primary, program: node, args: [primary.js], workload: true, start_after: ['replica:8080'] }
  - { name: replica, program: node, args: [replica.js] }
filesystem: { replica: { fsync_lies: true } }
events:
  - { at: 2s, for: 500ms, action: { type: crash, node: replica } }

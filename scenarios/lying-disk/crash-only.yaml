description: A power cut alone does no harm
nodes:
  - { name: primary, program: node, args: [primary.js], workload: true, start_after: ['replica:8080'] }
  - { name: replica, program: node, args: [replica.js] }
events:
  - { at: 2s, for: 500ms, action: { type: crash, node: replica } }

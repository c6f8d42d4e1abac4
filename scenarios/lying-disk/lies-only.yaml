description: A lying fsync alone does no harm
nodes:
  - { name: primary, program: node, args: [primary.js], workload: true, start_after: ['replica:8080'] }
  - { name: replica, program: node, args: [replica.js] }
filesystem: { replica: { fsync_lies: true } }

description: A transfer is sent before it is journalled, so a restart reuses its number
nodes:
  - {
      name: a,
      program: node,
      args: [main.js, --id=0, &peers '--peers=a:7000,b:7000,c:7000,d:7000', --bug-send-before-journal],
    }
  - { name: b, program: node, args: [main.js, --id=1, *peers, --bug-send-before-journal] }
  - { name: c, program: node, args: [main.js, --id=2, *peers, --bug-send-before-journal] }
  - { name: d, program: node, args: [main.js, --id=3, *peers, --bug-send-before-journal] }
chaos: [restart, kill, latency, loss, partition, clock]
until: 2m
checks:
  sample: { http: { port: 7000, path: /status } }
  safety:
    - { key: /height, value: /hash }
    - { each: /transfers, key: [/author, /sequence], value: /payment }
  liveness: { progress: [/epoch, /index], within: 25s }
  rejoin: { progress: /executed, within: 25s }

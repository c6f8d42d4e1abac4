description: Catch-up counts certified slots as executed, so a restarted node never fills its gap
nodes:
  - {
      name: a,
      program: node,
      args: [main.js, --id=0, &peers '--peers=a:7000,b:7000,c:7000,d:7000', --bug-certified-as-executed],
    }
  - { name: b, program: node, args: [main.js, --id=1, *peers, --bug-certified-as-executed] }
  - { name: c, program: node, args: [main.js, --id=2, *peers, --bug-certified-as-executed] }
  - { name: d, program: node, args: [main.js, --id=3, *peers, --bug-certified-as-executed] }
chaos: [restart, kill, latency, loss, partition, clock]
until: 2m
checks:
  sample: { http: { port: 7000, path: /status } }
  safety:
    - { key: /height, value: /hash }
    - { each: /transfers, key: [/author, /sequence], value: /payment }
  liveness: { progress: [/epoch, /index], within: 25s }
  rejoin: { progress: /executed, within: 25s }

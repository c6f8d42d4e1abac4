description: A catch-up round is judged a moment too early, so a node gains one epoch for each retry
nodes:
  - {
      name: a,
      program: node,
      args: [main.js, --id=0, &peers '--peers=a:7000,b:7000,c:7000,d:7000', --bug-hasty-catch-up],
    }
  - { name: b, program: node, args: [main.js, --id=1, *peers, --bug-hasty-catch-up] }
  - { name: c, program: node, args: [main.js, --id=2, *peers, --bug-hasty-catch-up] }
  - { name: d, program: node, args: [main.js, --id=3, *peers, --bug-hasty-catch-up] }
chaos: [restart, kill, latency, loss, partition, clock]
until: 2m
checks:
  sample: { http: { port: 7000, path: /status } }
  safety:
    - { key: /height, value: /hash }
    - { each: /transfers, key: [/author, /sequence], value: /payment }
  liveness: { progress: [/epoch, /index], within: 25s }
  rejoin: { progress: /executed, within: 25s }

name: reordering
description: Latency alone swaps two datagrams, for about half of all seeds
nodes:
  - { name: sender, program: node, args: [sender.js] }
  - { name: receiver, program: node, args: [receiver.js], workload: true }
network: { latency: 'uniform:1ms-20ms' }

description: The client retries a request that fails on a reused connection
nodes:
  - { name: api, program: node, args: [server.js] }
  - { name: client, program: node, args: [client.js], env: { RETRY: 1 }, workload: true, start_after: ['api:8080'] }
chaos: { kinds: [latency], until: 1m }
until: 5m

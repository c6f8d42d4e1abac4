description: A request on a kept-alive connection crosses the server's idle close (nodejs/node#47130)
nodes:
  - { name: api, program: node, args: [server.js] }
  - { name: client, program: node, args: [client.js], workload: true, start_after: ['api:8080'] }
chaos: { kinds: [latency], until: 1m }
until: 5m

nodes:
  - { name: server, program: java, args: [-Xmx64m, Counter.java], restart: 1s }
  - name: client
    program: sh
    workload: true
    start_after: ['server:8080']
    args: [-c, 'for round in $(seq 8); do curl -sS -m 2 http://server:8080/; sleep 0.5; done']
until: 1m

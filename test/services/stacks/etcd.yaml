nodes:
  - name: db
    program: etcd
    restart: 1s
    args: [--data-dir=/tmp/data, '--listen-client-urls=http://0.0.0.0:2379', '--advertise-client-urls=http://db:2379']
  - name: client
    program: sh
    workload: true
    start_after: ['db:2379']
    args:
      - -c
      - |
        for round in $(seq 8); do
          curl -sS -m 2 http://db:2379/v3/kv/put -d "{\"key\": \"a2V5\", \"value\": \"AAA$round\"}"
          sleep 0.5
        done
until: 1m

nodes:
  - name: db
    program: redis-server
    args: [--protected-mode, 'no', --dir, /tmp, --appendonly, 'yes']
  - name: client
    program: sh
    args: [-c, 'until timeout 5 redis-cli -h db incrby answer 42; do sleep 1; done']
    workload: true
    start_after: ['db:6379']

# For a replica set, give three such nodes `--replSet, rs`, and send one of them `replSetInitiate`.
nodes:
  - name: db
    program: mongod
    args: [--dbpath, /tmp, --bind_ip, 0.0.0.0]
  - name: client
    program: sh
    args: [-c, 'until curl -s -m 5 db:27017; do sleep 1; done']
    workload: true
    start_after: ['db:27017']

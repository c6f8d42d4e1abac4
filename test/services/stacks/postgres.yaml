nodes:
  - name: db
    program: sh
    restart: 1s
    args:
      - -c
      - |
        export PATH=$(echo /usr/lib/postgresql/*/bin):$PATH PGDATA=/tmp/data
        [ -e /tmp/made ] || { rm -rf $PGDATA; initdb -U app -A trust && echo 'host all all all trust' >>$PGDATA/pg_hba.conf && sync && : >/tmp/made; }
        exec postgres -h 0.0.0.0 -k /tmp
  - name: client
    program: sh
    workload: true
    start_after: ['db:5432']
    args:
      - -c
      - |
        for round in $(seq 8); do
          timeout 2 psql -h db -U app postgres -c "CREATE TABLE IF NOT EXISTS notes (n int); INSERT INTO notes VALUES ($round); SELECT sum(n), random() FROM notes"
          sleep 0.5
        done
until: 1m

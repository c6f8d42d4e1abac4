# Debian keeps PostgreSQL's programs off the PATH. A data folder that is only half made is made again.
nodes:
  - name: db
    program: sh
    env: { PGDATA: /tmp/data }
    args:
      - -c
      - |
        PATH=$PATH:$(ls -d /usr/lib/postgresql/*/bin | tail -1)
        [ -e /tmp/made ] || { rm -rf $PGDATA; initdb -U app -A trust && echo 'host all all all trust' >>$PGDATA/pg_hba.conf && sync && : >/tmp/made && sync; }
        exec postgres -h 0.0.0.0 -k /tmp
  - name: client
    program: sh
    args: [-c, 'until timeout 5 psql -h db -U app postgres -c "SELECT 6 * 7"; do sleep 1; done']
    workload: true
    start_after: ['db:5432']

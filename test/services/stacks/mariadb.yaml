nodes:
  - name: db
    program: sh
    restart: 1s
    args:
      - -c
      - |
        own='--no-defaults --datadir=/tmp/data --innodb-log-file-size=8M'
        [ -e /tmp/made ] || { rm -rf /tmp/data; mariadb-install-db $own && sync && : >/tmp/made; }
        exec mariadbd $own --socket=/tmp/socket --skip-grant-tables --skip-name-resolve
  - name: client
    program: sh
    workload: true
    start_after: ['db:3306']
    args:
      - -c
      - |
        for round in $(seq 8); do
          timeout 2 mariadb --no-defaults -h db test -e "CREATE TABLE IF NOT EXISTS notes (n int); INSERT INTO notes VALUES ($round); SELECT sum(n), rand() FROM notes"
          sleep 0.5
        done
until: 4m

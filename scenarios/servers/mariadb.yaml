# A small log makes each start quicker. A data folder that is only half made is made again.
nodes:
  - name: db
    program: sh
    args:
      - -c
      - |
        own='--no-defaults --datadir=/tmp/data --innodb-log-file-size=8M'
        [ -e /tmp/made ] || { rm -rf /tmp/data; mariadb-install-db $own && sync && : >/tmp/made && sync; }
        exec mariadbd $own --socket=/tmp/socket --skip-grant-tables --skip-name-resolve
  - name: client
    program: sh
    args: [-c, 'until timeout 5 mariadb --no-defaults -h db -e "SELECT 6 * 7"; do sleep 1; done']
    workload: true
    start_after: ['db:3306']

#!/bin/sh
# Creates a cluster in ./data with the programs in the folder $1, and serves it on the address $2 and the port $3.
set -eu
"$1/initdb" --pgdata=data --username=postgres --auth=trust --encoding=UTF8 --no-locale --no-sync
echo 'host all all samenet trust' >>data/pg_hba.conf
exec "$1/postgres" -D data -h "$2" -p "$3" -c unix_socket_directories=

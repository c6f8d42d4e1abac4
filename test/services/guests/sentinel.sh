# Redis and its Sentinel, which rewrites its file.
cd /tmp
[ -f sentinel.conf ] || cat >sentinel.conf <<END
protected-mode no
sentinel monitor main 10.10.0.1 6379 2
sentinel down-after-milliseconds main 1000
sentinel failover-timeout main 3000
END
redis-server sentinel.conf --sentinel &
exec redis-server --protected-mode no --repl-diskless-sync-delay 0 "$@"

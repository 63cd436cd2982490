"""`etcdctl` and `etcdutl`, as in etcd 3.6."""

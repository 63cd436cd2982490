"""`make bench`: the real server, over real sockets on loopback. `docs/performance.md` gives the method."""

"""`openssl`, as in version 3.0: keys, requests, certificates and digests."""

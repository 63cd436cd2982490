"""The directives that nginx knows: where each may stand, and how many arguments it takes."""

from typing import NamedTuple

MANY = 99


class Rule(NamedTuple):
    contexts: frozenset[str]
    fewest: int
    most: int
    kind: str
    """`block`, `flag`, `once` or `many`."""


_CONTEXTS = {"m": "main", "e": "events", "h": "http", "s": "server", "l": "location", "i": "if", "u": "upstream"}
_TABLE = [
    ("m", 0, 0, "block", "events http stream"),
    ("h", 0, 0, "block", "server"),
    ("h", 1, 1, "block", "upstream"),
    ("h", 1, 2, "block", "map geo split_clients"),
    ("hsl", 0, 0, "block", "types"),
    ("sl", 1, 2, "block", "location"),
    ("sl", 1, MANY, "block", "if"),
    ("l", 1, MANY, "block", "limit_except"),
    ("m", 1, 2, "once", "user"),
    ("m", 1, 1, "once", "pid worker_processes worker_rlimit_nofile worker_shutdown_timeout worker_priority lock_file"),
    ("m", 1, 1, "many", "env load_module"),
    ("m", 1, 1, "flag", "daemon master_process pcre_jit"),
    ("e", 1, 1, "once", "worker_connections use multi_accept accept_mutex"),
    ("mhsl", 1, MANY, "many", "error_log"),
    ("hsli", 1, MANY, "many", "access_log"),
    ("h", 2, MANY, "many", "log_format limit_req_zone limit_conn_zone proxy_cache_path"),
    ("h", 1, 1, "once", "server_names_hash_bucket_size server_names_hash_max_size map_hash_bucket_size"),
    ("s", 1, MANY, "many", "listen server_name"),
    ("hsli", 1, 1, "once", "root charset limit_rate"),
    ("l", 1, 1, "once", "alias"),
    ("li", 1, 1, "once", "proxy_pass fastcgi_pass uwsgi_pass scgi_pass grpc_pass"),
    ("l", 0, 0, "once", "internal empty_gif"),
    ("sl", 0, 1, "once", "stub_status"),
    ("sl", 2, MANY, "once", "try_files"),
    ("sli", 1, 2, "many", "return"),
    ("sli", 2, 3, "many", "rewrite"),
    ("sli", 2, 2, "many", "set"),
    ("sli", 0, 0, "many", "break"),
    ("hsli", 2, 3, "many", "add_header"),
    ("hsli", 2, MANY, "many", "error_page"),
    ("hsli", 1, 2, "once", "expires"),
    ("hsl", 2, 2, "many", "proxy_set_header sub_filter limit_conn"),
    ("hsl", 1, 1, "many", "allow deny proxy_hide_header proxy_pass_header set_real_ip_from"),
    ("hs", 1, 1, "many", "ssl_certificate ssl_certificate_key"),
    ("hs", 1, 1, "flag", "http2 underscores_in_headers ssl_prefer_server_ciphers ssl_session_tickets ssl_stapling"),
    ("hs", 1, MANY, "many", """ssl_protocols ssl_ciphers ssl_session_cache ssl_session_timeout ssl_dhparam
     ssl_ecdh_curve ssl_client_certificate ssl_trusted_certificate ssl_verify_client ssl_stapling_verify
     client_header_timeout client_header_buffer_size large_client_header_buffers"""),
    ("hsli", 1, 1, "flag", """sendfile gzip tcp_nopush tcp_nodelay autoindex log_not_found etag gzip_vary
     absolute_redirect port_in_redirect server_name_in_redirect proxy_buffering proxy_request_buffering
     proxy_intercept_errors proxy_ssl_verify proxy_ssl_server_name chunked_transfer_encoding real_ip_recursive
     reset_timedout_connection sub_filter_once autoindex_exact_size autoindex_localtime"""),
    ("hsl", 1, 1, "once", """default_type server_tokens client_max_body_size client_body_buffer_size
     client_body_timeout send_timeout types_hash_max_size proxy_http_version proxy_connect_timeout proxy_read_timeout
     proxy_send_timeout proxy_buffer_size proxy_busy_buffers_size gzip_comp_level gzip_min_length gzip_http_version
     gzip_static auth_basic auth_basic_user_file auth_request real_ip_header resolver_timeout proxy_cache
     proxy_cache_key proxy_ssl_name fastcgi_index fastcgi_split_path_info fastcgi_read_timeout limit_req_status"""),
    ("hsl", 1, MANY, "many", """index resolver gzip_types gzip_proxied gzip_disable gzip_buffers proxy_redirect
     proxy_buffers proxy_next_upstream proxy_cache_bypass proxy_no_cache proxy_cache_valid proxy_cache_use_stale
     proxy_ignore_headers proxy_cookie_path fastcgi_param fastcgi_buffers limit_req open_file_cache sub_filter_types
     client_body_temp_path proxy_temp_path fastcgi_temp_path uwsgi_temp_path scgi_temp_path"""),
    ("hslu", 1, 2, "once", "keepalive_timeout keepalive_requests"),
    ("u", 0, 2, "once", "keepalive least_conn ip_hash hash random zone"),
]  # fmt: skip
RULES = {
    name: Rule(frozenset(map(_CONTEXTS.__getitem__, places)), fewest, most, kind)
    for places, fewest, most, kind, names in _TABLE
    for name in names.split()
}
UPSTREAMS_SERVER = Rule(frozenset(["upstream"]), 1, MANY, "many")
FREE_BLOCKS = ("types", "map", "geo", "split_clients", "stream")
"""What they hold is not checked."""
UNSIMULATED = frozenset(
    (
        "if",
        "fastcgi_pass",
        "uwsgi_pass",
        "scgi_pass",
        "grpc_pass",
        "auth_basic",
        "auth_request",
        "limit_except",
        "sub_filter",
    )
)
"""A request that one of these would decide is answered with 501."""

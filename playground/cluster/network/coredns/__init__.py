"""CoreDNS: its Corefile, and the plugins that answer."""

"""A request's way through DNS, Service, endpoints, NetworkPolicy and port, and what would let it through."""

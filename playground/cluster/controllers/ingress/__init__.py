"""The add-ons that give Ingresses, Gateways and LoadBalancers their addresses and status."""

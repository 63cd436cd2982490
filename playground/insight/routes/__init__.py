"""What there is to say of Ingresses, Gateways and HTTPRoutes."""

"""What the controller for Ingresses and Gateways makes of their objects, and of a request."""

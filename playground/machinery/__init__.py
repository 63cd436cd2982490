"""What the server and its clients share, as Kubernetes' apimachinery: objects, errors, quantities and selectors."""

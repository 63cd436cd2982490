"""The types of Kubernetes' objects, and decoding by them."""

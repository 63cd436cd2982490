"""API Priority and Fairness. Its objects are stored, and no request is ever queued."""

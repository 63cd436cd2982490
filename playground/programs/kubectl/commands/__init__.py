"""A module for each verb, which exports `COMMAND`. `verbs.py` lists them."""

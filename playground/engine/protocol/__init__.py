"""The messages that a client sends to an attempt. The journal stores them in this form."""

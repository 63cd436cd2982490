"""curl, in the words and with the exit statuses of version 7.88, which Debian 12 and so the nginx image have."""

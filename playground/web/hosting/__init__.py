"""What the person who hosts the playground runs: starting up, backups and pruning."""

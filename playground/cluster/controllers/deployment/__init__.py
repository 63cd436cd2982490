"""The Deployment controller: a ReplicaSet for each revision, and rollouts from one to the next."""

"""What a learner uses: the course page, and a workspace for each lesson and for the free sandbox."""

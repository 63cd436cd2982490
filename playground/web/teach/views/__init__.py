"""Pages for instructors, and in `learners` for those who join."""

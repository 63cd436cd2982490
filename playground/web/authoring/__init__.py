"""Exercises that instructors write in the browser."""

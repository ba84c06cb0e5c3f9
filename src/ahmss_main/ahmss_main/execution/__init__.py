"""Keeps the state of each action, and the tables that people share: locks, reservations and progress."""

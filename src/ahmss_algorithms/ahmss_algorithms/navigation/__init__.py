"""Plans where the body goes over the floor, and when."""

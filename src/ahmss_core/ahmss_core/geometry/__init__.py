"""Queries about where things are: distances, collisions, rays, grips and seats."""

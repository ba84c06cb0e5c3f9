"""These modules answer questions about shapes: distances, collisions, rays, grips and seats."""

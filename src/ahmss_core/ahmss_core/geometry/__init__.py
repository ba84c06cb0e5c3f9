"""These modules answer questions about shapes: distances, collisions, rays, grips and seats.

Every solid is convex. A user's mesh is only drawn, and `mesh_solids` finds hidden solids for it, so no query
needs a second kind of shape. `collisions` decides what counts as going through something.
"""

"""The body, the world, their files, and the contracts that the other packages meet."""

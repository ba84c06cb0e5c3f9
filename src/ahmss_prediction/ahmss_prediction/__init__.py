"""This package predicts where centres of mass will be, after Macchietto and Brown (2013)."""

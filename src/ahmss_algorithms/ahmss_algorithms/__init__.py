"""The algorithm database: one module per algorithm that object files can name.

`plugins` has those modules, and `behaviors` has what people do unasked. The other packages hold what they
share, and each describes its method. Most motion comes from `navigation` with `locomotion` (walking), and
from `manipulation` (reaching).
"""

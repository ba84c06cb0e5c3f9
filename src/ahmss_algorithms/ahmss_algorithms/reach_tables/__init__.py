"""These modules solve reaching by look-up tables, after Aldridge, Pandya, Goldsby and Maida.

Start at `arms`, which answers for one person. It reads a `table`, which `sweep` fills and `pruning` thins,
and polishes the answer by `refining`. `verdict` says whether something is within reach.
"""

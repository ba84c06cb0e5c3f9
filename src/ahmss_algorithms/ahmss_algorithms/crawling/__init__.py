"""A crawl on hands and knees. `ways` finds its way, `steps` times it, and `gait` poses the body along it.

A beat is half a cycle, in which one hand and the opposite knee step. A halt is the same plan with fewer
beats.
"""

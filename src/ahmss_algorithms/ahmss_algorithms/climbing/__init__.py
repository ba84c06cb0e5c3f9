"""Climbs ladders: the order of hands and feet, their paths, and the trunk that hangs between them.

A walk whose way has a ladder asks for that climb `first` in its Requirement, and the climb asks for a walk to
its level. So main knows of neither. `motion` is the entry.
"""

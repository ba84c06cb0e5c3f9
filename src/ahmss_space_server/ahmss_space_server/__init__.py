"""The space server serves snapshots of the world to whoever asks.

Edits go straight to the main node, since only that knows which objects are in use.
"""

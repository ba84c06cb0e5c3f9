"""These modules describe the objects and what they afford, and the world at one moment.

A Scene (`model`) is what does not change, and a World (`world`) is one immutable moment. What a hand holds
and what supports a person are world state, so they outlive the action that brought them about. While they
last, the object's `while_held` or `while_supporting` phase plays, or one of its `postures`. That is why
someone with nothing to do stands and breathes: the floor's phase runs `idle`.

Meshes and skins are part of the scene, so no node reads their files.
"""

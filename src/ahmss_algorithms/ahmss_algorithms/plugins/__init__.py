"""The stock algorithms, one to a module. Object files name them.

Work with a tool is mostly YAML in config/traits: a `keyframe` that fades in, a phase of work, and a
`keyframe` that fades out. The work is `stroke`, `shuttle`, `floor_stroke` or `pour`, while `steady` has the
other hand.
"""

# What does not change as a run plays: each object's geometry and knowledge, and each body.

# A digest of the JSON. Other messages name the scene by it.
string id
# An ahmss_core.scene.Scene. Empty where the receiver should know the id already.
string json

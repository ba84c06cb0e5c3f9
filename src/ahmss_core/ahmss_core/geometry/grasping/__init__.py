"""Proposes grips and finds hollows from a thing's shapes, and fits a hand to them. Most load scipy.

Grips are found once, when a type is loaded (`geometry.grip_finder`). A hand is fitted when a person first
needs it. Algorithms see neither step: they ask `geometry.hands` for the wrist's pose and the fingers.
"""

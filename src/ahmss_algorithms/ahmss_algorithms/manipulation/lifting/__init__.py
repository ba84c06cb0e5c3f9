"""Lifts and sets down what two hands carry.

`packing` ranks slots, `site` describes a load at rest, `solver` finds the stance there and `motions` the ways
in and out, all in terms of `postures`. `stances` sums that up for the plug-ins, and `tracks` plays it.
"""

"""This package is the viewer and editor in the browser.

`app` lays out the `panels`, which share one `UIContext`. Its `Player` shows one of the `sources`, and the
panels edit the scenario through `forms`.
"""

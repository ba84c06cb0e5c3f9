"""This package is the viewer and editor in the browser.

`app` lays out the `panels`, which share one `UIContext`. Its `Player` shows one of the `sources`, and the
panels edit the scenario through `forms`. The scripts in `page` add what viser's own page lacks, such as keys
and the banner.

One thread draws and does all that the user asks, so viser's callbacks only queue work. Long work is a
generator, which `tasks` spreads over frames. Only a scenario's frames are made in another thread
(`sources.run`), since one plan may take seconds.
"""

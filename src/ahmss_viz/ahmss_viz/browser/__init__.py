"""This package draws a world with viser, for the studio and for the web page."""

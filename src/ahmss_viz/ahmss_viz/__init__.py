"""This package shows a run: as pictures and movies, as a web page, in the studio and in RViz."""

"""This package reads, cleans and stores motion clips, and fits users' skins to our body."""

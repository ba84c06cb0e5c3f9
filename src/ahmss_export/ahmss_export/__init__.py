"""The mannequin and the file writers."""

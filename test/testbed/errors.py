"""What can go wrong on the bed."""


class BedError(Exception):
    """The base of the bed's errors."""


class BedUnavailable(BedError):
    """This machine cannot have the bed: a tool is missing, or a download failed."""


class BuildFailed(BedError):
    """colcon failed on the repository's packages, which is never a reason to skip a test."""

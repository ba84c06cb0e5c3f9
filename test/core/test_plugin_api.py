"""An algorithm needs one import, which costs nothing until it is used."""

import subprocess
import sys

import ahmss_core


def test_every_listed_name_loads():
    assert [name for name in ahmss_core.__all__ if not hasattr(ahmss_core, name)] == []


def test_importing_the_package_loads_no_numpy():
    code = "import sys; from ahmss_core import ActionFailed, spatial; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"

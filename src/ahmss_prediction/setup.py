from pathlib import Path
from runpy import run_path

from setuptools import setup

arguments = run_path(str(Path(__file__).resolve().parents[1] / "ament_setup.py"))["arguments"]
setup(**arguments("ahmss_prediction"))

from pathlib import Path
from runpy import run_path

from setuptools import setup

arguments = run_path(str(Path(__file__).resolve().parents[1] / "ament_setup.py"))["arguments"]
nodes = {
    name: f"ahmss.executables:{name}" for name in ("algorithms", "main", "prediction", "space_server", "viz")
}
setup(**arguments("ahmss", share=("config", "launch"), nodes=nodes))

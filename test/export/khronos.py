"""Runs the Khronos glTF validator."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from testbed import cache

HERE = Path(__file__).parent
WARNING = 1  # errors are 0; notes and hints are higher


def _install(folder):
    shutil.copy(HERE / "package.json", folder)
    command = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=300)


def _unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"the glTF validator {reason}")


def errors_and_warnings(path):
    if not (shutil.which("node") and shutil.which("npm")):
        _unavailable("needs node and npm")
    try:
        with cache.locked():
            folder = cache.layer("gltf-validator", _install, (HERE / "package.json").read_text())
    except subprocess.SubprocessError as error:
        _unavailable(f"could not be installed: {error.stderr}")
    environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    report = subprocess.check_output(["node", HERE / "validate.cjs", path], env=environment, timeout=120)
    return [message for message in json.loads(report)["messages"] if message["severity"] <= WARNING]

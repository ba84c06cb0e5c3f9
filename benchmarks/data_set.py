"""Are variations of the room the same with one worker as with two that are killed half way and resumed?

python benchmarks/data_set.py [--count 200] [--rate 2] [--json]

The target is that every file is the same byte for byte, and that no two motions are the same.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from ahmss.data_sets.digests import digest_of_file


def files_in(folder: Path) -> dict[str, str]:
    return {
        str(each.relative_to(folder)): digest_of_file(each) for each in folder.rglob("*") if each.is_file()
    }


def kill_after(process: subprocess.Popen[bytes], folder: Path, runs: int) -> int:
    """Return how many runs were finished by then."""
    while (finished := len(list(folder.glob("runs/*/result.json")))) < runs and process.poll() is None:
        time.sleep(0.005 * runs)
    process.kill()
    process.wait()
    return finished


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--rate", default="2")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    ahmss = str(Path(sys.executable).with_name("ahmss"))
    command = [ahmss, "generate", "room", "--count", str(arguments.count), "--rate", arguments.rate, "--json"]
    with TemporaryDirectory() as folder:
        one, two = Path(folder, "one"), Path(folder, "two")
        made = subprocess.run([*command, "--out", one, "--workers", "1"], stdout=subprocess.PIPE, check=False)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        command += ["--out", str(two), "--workers", "2"]
        killed_at = kill_after(subprocess.Popen(command), two, arguments.count // 2)
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        first, second = files_in(one), files_in(two)
    runs = json.loads(made.stdout)["runs"]
    found = {
        "statuses": Counter(run["status"] for run in runs),
        "distinct_motions": len({digest for name, digest in first.items() if name.endswith(".npz")}),
        "killed_at": killed_at,
        "files": len(first),
        "differing": sorted({name for name, _ in first.items() ^ second.items()}),
        "cpu_seconds_a_run": round(seconds / arguments.count, 2),
    }
    print(json.dumps(found) if arguments.json else "\n".join(f"{key}: {each}" for key, each in found.items()))
    sys.exit(bool(found["differing"]))


if __name__ == "__main__":
    main()

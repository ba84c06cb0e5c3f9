"""Has someone get out of bed and fetch a cup in generated houses, and counts those that pass the check.

python benchmarks/houses.py --seeds 0:99 --jobs 2

A refusal is a miss. Tune only on seeds below 1000. house_generator.py says what varies.
"""

import rooms
from house_generator import generate

if __name__ == "__main__":
    rooms.main(kind=rooms.Kind("house", generate, __doc__))

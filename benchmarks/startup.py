"""A cold `ask` on a scene file, beside importing its libraries and doing nothing.

python benchmarks/startup.py
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

KITCHEN = Path(__file__).parent.parent / "examples" / "kitchen.json"
ASK = ["-m", "scenelogic", "ask", str(KITCHEN), "How many apples are left of the glass?"]
COMMANDS = {"bare imports": ["-c", "import numpy, onnxruntime, clingo, lark"], "cold ask": ASK}
RUNS = 15


def run(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    rounds = [{name: run(arguments) for name, arguments in COMMANDS.items()} for _ in range(RUNS)]
    seconds = {name: median(one[name][0] for one in rounds) for name in COMMANDS}
    for name in COMMANDS:
        peak = max(one[name][1] for one in rounds)
        print(f"{name}: {seconds[name]:.3f} s, {seconds[name] / seconds['bare imports']:.2f}x, {peak:.0f} MB")
    imports = subprocess.run([sys.executable, "-X", "importtime", *ASK], capture_output=True, text=True).stderr
    print("torch imported:", " torch\n" in imports)


if __name__ == "__main__":
    main()

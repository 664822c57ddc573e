"""Every script behind docs/benchmarks.md, with its tables as Markdown. Name some scripts to run only those.

Each runs in a process of its own, one after the other. Exits with 1 if one fails or misses a target.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> int:
    scripts = {
        path.stem: path
        for path in sorted(HERE.glob("*.py"))
        if "__main__" in path.read_text("utf-8") and path.name != Path(__file__).name
    }
    wanted = sys.argv[1:] or list(scripts)
    if unknown := [name for name in wanted if name not in scripts]:
        sys.exit(f"There is no benchmark '{unknown[0]}'. Choose from: {', '.join(scripts)}.")
    missed = []
    for name in wanted:
        print(f"\n## {name}.py\n", flush=True)
        if subprocess.call([sys.executable, scripts[name]]):
            missed.append(name)
    print(f"\nFailed, or missed a target: {', '.join(missed) or 'none'}.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

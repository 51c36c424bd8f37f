"""Kills a site's processes, fills its volumes and breaks its connections while clients label, then checks the data.

    python -m bench.faults [--short] [--seed N] [--only WORDS] [--keep-logs FOLDER]

Exits 1 if a check fails. As root on Linux the site lives on two small tmpfs volumes that only this run can see.
Elsewhere, a limit on the size of files stands in for a full disk.
"""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from bench.faults.run import Report, run

_UNSHARE = ["unshare", "--mount", "--"]


def can_mount_privately() -> bool:
    try:
        return not subprocess.run([*_UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"], capture_output=True).returncode
    except FileNotFoundError:
        return False


def show(report: Report) -> None:
    print("| fault | a client's longest wait | refusals | jobs under way | resumed | failed with a reason | all well |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for row in report.rows:
        refusals = ", ".join(f"{count} × {kind}" for kind, count in sorted(row.refusals.items())) or "none"
        jobs = f"{row.under_way} | {row.resumed} | {row.failed}"
        print(f"| {row.fault} | {row.longest_wait:.1f} s | {refusals} | {jobs} | after {row.recovery:.1f} s |")
    print("\n| check | looked at | complaints | planted damage noticed |\n|---|---|--:|--:|")
    for result in report.results:
        noticed = f"{result.noticed} of {result.planted}" if result.planted else "–"
        print(f"| {result.claim} | {result.looked_at} | {len(result.complaints)} | {noticed} |")
    for result in report.results:
        for complaint in result.complaints[:10]:
            print(f"\nFAILED: {complaint}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--short", action="store_true", help="fewer faults and less data, as in the tests")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="WORDS", help="only the faults whose names hold these words")
    parser.add_argument("--keep-logs", type=Path, metavar="FOLDER")
    parser.add_argument("--space", choices=("tmpfs", "limit"), help="how writes are made to fail")
    options = parser.parse_args()
    if options.space is None and can_mount_privately():
        # The mounts then go with the last process, however the run ends.
        os.execvp("unshare", [*_UNSHARE, sys.executable, "-m", "bench.faults", *sys.argv[1:], "--space=tmpfs"])
    # So that the site is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tmpfs = options.space == "tmpfs"
    report = run(short=options.short, seed=options.seed, tmpfs=tmpfs, only=options.only, logs=options.keep_logs)
    show(report)
    sys.exit(not report.passed)


if __name__ == "__main__":
    main()

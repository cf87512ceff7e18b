"""Times the kernels against their peers: python benchmarks/kernels [KERNEL ...] [--write-docs]."""

import sys
from argparse import ArgumentParser

import report
from grid import GRID
from measure import measure


def main() -> int:
    parser = ArgumentParser(prog="python benchmarks/kernels", description=__doc__)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help=f"any of {', '.join(GRID)}")
    parser.add_argument("--write-docs", action="store_true", help="update docs/kernels.md")
    options = parser.parse_args()
    for name in options.kernels:
        if not any(kernel.startswith(name) for kernel in GRID):
            parser.error(f"there is no kernel {name!r}; choose from {', '.join(GRID)}")
    if options.kernels and options.write_docs:
        parser.error("the docs hold one whole run, so --write-docs takes no KERNEL")

    results: report.Results = {}
    for kernel, (points, _) in GRID.items():
        if kernel.startswith(tuple(options.kernels) or ""):
            print(f"\n{kernel}\n\n{report.HEADER}")
            for point in points():
                results.setdefault(kernel, []).append(row := measure(point))
                print(report.table_line(row), flush=True)
    print(f"\n{report.machine(results)}\n\n{report.summary(results)}")
    if any(row.ours.share_wrong for rows in results.values() for row in rows):
        print("fitkernels gave wrong answers", file=sys.stderr)
        return 1
    if options.write_docs:
        report.write_docs(results)
    return 0


if __name__ == "__main__":
    sys.exit(main())

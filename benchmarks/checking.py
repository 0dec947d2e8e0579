"""`codemods check` on generated workflows, in which most of its recipes find something."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import CODEMODS, measure, medians

_JOB = """\
  NAME:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-20.04, macos-12, windows-2019]
        python: ["3.8", "3.9", "3.12"]
    steps:
      - uses: actions/checkout@v3
      - uses: actions/setup-python@v4
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v3
        with:
          node-version: 16
      - uses: actions-rs/toolchain@v1
        with:
          toolchain: stable
      - name: Test NAME
        run: |
          echo "Testing ${{ github.head_ref }}"
          python -m pytest tests/NAME
          echo "::set-output name=report::NAME.xml"
      - uses: actions/upload-artifact@v3
        with:
          path: NAME.xml
"""


def thirty_workflows(scratch: Path) -> Iterator[str]:
    folder = scratch / ".github/workflows"
    folder.mkdir(parents=True)
    for number in range(30):
        jobs = "".join(_JOB.replace("NAME", f"part{number}-{job}") for job in range(4))
        (folder / f"part{number}.yml").write_text(f"on: [push, pull_request]\njobs:\n{jobs}")
    (cost,) = medians(7, lambda: measure((CODEMODS, "check"), scratch, allowed=(1,)))
    yield f"30 workflows of 4 jobs: {cost}; {cost.processor_seconds:.2f} s of processor time"

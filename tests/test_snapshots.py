import pytest

from codemods.model.locations import BUILT_IN
from codemods.testing import snapshot_cases


@pytest.mark.parametrize("case", snapshot_cases(BUILT_IN), ids=str)
def test_snapshot(case, request):
    case.check(update=request.config.getoption("--update-snapshots"))

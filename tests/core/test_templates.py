import pytest

import bench
from bench.api.scaffold import new_adapter


@pytest.mark.parametrize("template", ["numpy", "torch", "events"])
def test_a_new_adapter_passes_every_check(template):
    verdicts = bench.check(new_adapter("mine", template))
    assert [verdict for verdict in verdicts if verdict.status == "failed"] == []
    assert verdicts[-1][:2] == ("better than chance", "passed")

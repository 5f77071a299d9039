import pytest
from hypothesis import HealthCheck, settings

from fsee import _core

# The SIMD path is meant to stay the same for all of a property's examples.
settings.register_profile(
    "fsee",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("fsee")


@pytest.fixture
def use_simd_level():
    """Switches between SIMD paths until the test ends."""
    before = _core.simd_level()
    yield _core.use_simd_level
    _core.use_simd_level(before)


@pytest.fixture(params=_core.simd_levels())
def simd(request, use_simd_level):
    """Runs the test once on each SIMD path that this processor has."""
    use_simd_level(request.param)
    return request.param

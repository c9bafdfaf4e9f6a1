"""The default cache directory, computed without platformdirs on Linux, agrees with platformdirs."""

import platformdirs
import pytest

from pyoctave import cache


@pytest.mark.parametrize("xdg_cache_home", [None, "", " ", "relative", "{root}/a b", "{root}/c/"])
def test_default_directory_matches_platformdirs(tmp_path, monkeypatch, xdg_cache_home):
    monkeypatch.setenv("HOME", str(tmp_path))
    if xdg_cache_home is None:
        monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    else:
        monkeypatch.setenv("XDG_CACHE_HOME", xdg_cache_home.format(root=tmp_path))
    actual = cache._get_default_directory.__wrapped__()  # bypasses `functools.cache`
    assert actual == platformdirs.user_cache_dir("pyoctave")

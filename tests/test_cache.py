"""The state of the cache changes no result, and its size is bounded."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pyoctave import cache
from support.processes import run_pyoctave, start_pyoctave, wait_for_exit

SCRIPT = "t = 0; for i = 1:10, t += i; end, printf('%d', t)"
EXPECTED_RESULT = (0, "55", "")


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYOCTAVE_CACHE", str(tmp_path / "cache"))
    Path("sum.m").write_text(SCRIPT)
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: bytes(4),
        lambda data: bytes(len(data)),
        lambda data: data[:-1],
        lambda data: data.replace(b"value", b"vAlue"),
    ],
)
def test_a_corrupt_entry_is_a_miss_and_is_replaced(cache_directory, corrupt):
    cache.store(b"key", "value")
    (entry,) = cache_directory.iterdir()
    entry.write_bytes(corrupt(entry.read_bytes()))
    assert cache.load(b"key") is None
    cache.store(b"key", "value")
    assert cache.load(b"key") == "value"


def test_an_entry_under_the_wrong_name_is_a_miss(cache_directory):
    cache.store(b"one", 1)
    cache.store(b"two", 2)
    first, second = cache_directory.iterdir()
    first.replace(second)
    assert cache.load(b"one") is cache.load(b"two") is None


def test_a_failed_store_leaves_no_temporary_file(cache_directory):
    cache.store(b"key", 1)
    (entry,) = cache_directory.iterdir()
    entry.unlink()
    entry.mkdir()
    cache.store(b"key", 1)
    assert cache.load(b"key") is None
    assert list(cache_directory.iterdir()) == [entry]


def test_results_are_equal_with_an_empty_shared_read_only_or_corrupt_cache(cache_directory):
    assert [wait_for_exit(process) for process in [start_pyoctave("sum.m") for _ in range(3)]] == [
        EXPECTED_RESULT
    ] * 3
    for entry in cache_directory.iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    cache_directory.chmod(0o500)
    assert run_pyoctave("sum.m") == EXPECTED_RESULT
    cache_directory.chmod(0o700)


def test_a_script_runs_if_the_cache_directory_cannot_be_created(cache_directory):
    cache_directory.write_text("a file is in the way")
    assert run_pyoctave("sum.m") == EXPECTED_RESULT


def test_an_edit_is_detected_despite_equal_size_and_mtime(cache_directory, octave):
    script = Path("sum.m").absolute()
    assert octave.run_file(script) == "55"
    before = script.stat()
    script.write_text(SCRIPT.replace("10", "20"))
    os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert octave.run_file(script) == "210"


def test_threads_may_store_the_same_entry(cache_directory):
    value = "x" * 100_000

    def store_and_load(_):
        cache.store(b"key", value)
        return cache.load(b"key")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(store_and_load, range(100))) == {value}


def test_the_entry_count_is_bounded_and_other_files_are_kept(cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRY_COUNT", 10)
    cache_directory.mkdir()
    (cache_directory / "thesis.txt").write_text("mine")
    for number in range(1000):
        cache.store(b"key %d" % number, number)
    assert 10 <= len(list(cache_directory.iterdir())) < 200
    assert (cache_directory / "thesis.txt").read_text() == "mine"


def test_the_size_is_bounded_and_the_oldest_entries_are_evicted(cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_TOTAL_BYTES", 5 * 2**20)
    for number in range(4):
        existing_entries = set(cache_directory.glob("*"))
        cache.store(b"%d" % number, bytes(2 * 2**20))
        (new,) = set(cache_directory.glob("*")) - existing_entries
        os.utime(new, (number, number))
    assert [cache.load(b"%d" % number) is not None for number in range(4)] == [0, 0, 1, 1]

"""Buffered random numbers, so that the baseline compiler and the JIT read the same stream."""

from collections.abc import Callable, Sequence
from typing import Any

lazy import numpy as np
lazy from numpy.random import MT19937, Generator, RandomState

from pyoctave.values.types import NDArray

_MIN_BLOCK_SIZE, _MAX_BLOCK_SIZE = 2**6, 2**16
_STATE_WORD_COUNT = 624


class RandomStream:
    """The numbers from `cursor[0]` up to `cursor[1]` in `buffer` are the next ones.

    JIT-compiled code advances `cursor` itself, so neither array is ever replaced. `draw(count)`
    must return the same sequence however it is split into calls.
    """

    def __init__(self, draw: Callable[[int], NDArray]) -> None:
        buffer: NDArray = np.empty(_MAX_BLOCK_SIZE)
        cursor: NDArray = np.zeros(2, "int64")
        self.buffer, self.cursor = buffer, cursor
        self._buffer_view, self._cursor_view = buffer.data, cursor.data
        self.restart(draw)

    def restart(self, draw: Callable[[int], NDArray]) -> None:
        self._draw, self._block_size = draw, _MIN_BLOCK_SIZE
        self.cursor[:] = 0

    @property
    def unread_count(self) -> int:
        return self._cursor_view[1] - self._cursor_view[0]

    def refill(self) -> None:
        """Fill `buffer` with a larger block, which starts with the unread numbers."""
        self._block_size = min(4 * self._block_size, _MAX_BLOCK_SIZE)
        self.buffer[: self._block_size] = self._consume_numbers(self._block_size)
        self.cursor[:] = 0, self._block_size

    def read_next(self) -> float:
        if self._cursor_view[0] == self._cursor_view[1]:
            self.refill()
        self._cursor_view[0] += 1
        return self._buffer_view[self._cursor_view[0] - 1]

    def read_array(self, count: int) -> NDArray:
        if self.unread_count < count <= _MAX_BLOCK_SIZE // 8:
            self.refill()
        return self._consume_numbers(count)

    def _consume_numbers(self, count: int) -> NDArray:
        start = self._cursor_view[0]
        buffered = self.buffer[start : start + min(count, self.unread_count)]
        self._cursor_view[0] += len(buffered)
        if len(buffered) == count:
            return buffered.copy()
        drawn = self._draw(count - len(buffered))
        return np.concatenate([buffered, drawn]) if len(buffered) else drawn


class RandomSource:
    """A Mersenne twister, and the stream of one distribution that is drawn from it.

    Its state is 624 words and the count of those left, plus one, in the layout that Octave uses.
    """

    def __init__(self, distribution: str, salt: Sequence[int] = ()) -> None:
        self._twister = MT19937()
        self.generator = Generator(self._twister)
        self._distribution, self._salt = getattr(self.generator, distribution), salt
        self.stream = RandomStream(self._draw)
        self._exported_states: dict[float, list[int]] = {}
        self._save_checkpoint()

    def _draw(self, count: int) -> NDArray:
        self._drawn_count += count
        return self._distribution(count)

    def _save_checkpoint(self) -> None:
        self._checkpoint, self._drawn_count = self._twister.state, 0
        self.stream.restart(self._draw)

    def _rewind(self) -> None:
        """Undo the read-ahead, by replaying from the checkpoint the numbers that were read."""
        if self.stream.unread_count:
            self._twister.state = self._checkpoint
            for remaining_count in range(
                self._drawn_count - self.stream.unread_count, 0, -_MAX_BLOCK_SIZE
            ):
                self._distribution(min(remaining_count, _MAX_BLOCK_SIZE))

    def _set_state(self, words: NDArray, word_index: int) -> None:
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": words, "pos": word_index},
        }
        self._save_checkpoint()

    def seed(self, key: Sequence[int]) -> None:
        """Reseed from `key`: any number of 32-bit words, or a result of `get_state`."""
        if len(key) == _STATE_WORD_COUNT + 1 and 0 < key[-1] <= _STATE_WORD_COUNT and any(key[:-1]):
            self._set_state(np.array(key[:-1], "uint32"), _STATE_WORD_COUNT + 1 - key[-1])
        else:
            seeded: Any = RandomState([*key, *self._salt]).get_state()
            self._set_state(seeded[1], _STATE_WORD_COUNT)

    def get_state(self) -> NDArray:
        self._rewind()
        self._save_checkpoint()
        state = self._checkpoint["state"]
        return np.array([*state["key"].tolist(), _STATE_WORD_COUNT + 1 - state["pos"]], "uint32")

    def export_seed(self) -> float:
        """Return a number from which `seed_from_number` restores the current state."""
        state = self.get_state().tolist()
        number = float(hash(tuple(state)) % 2**52 + 2**52)
        self._exported_states[number] = state
        return number

    def seed_from_number(self, number: float) -> None:
        self.seed(self._exported_states.get(number) or np.array([number]).view("uint32").tolist())

    def draw_words(self, count: int) -> NDArray:
        """Return the twister's next `count` 32-bit outputs."""
        self._rewind()
        words = self._twister.random_raw(count)
        self._save_checkpoint()
        return words


class RandomGenerators:
    """A session's random numbers: `rand` reads `uniform`, `randn` reads `normal`, and every other
    distribution uses the NumPy generator `other`. Seeding never replaces these objects.
    """

    def __init__(self, interp: object = None) -> None:
        # The salts keep the three independent when all are given the same seed.
        self.sources = {
            "uniform": RandomSource("random"),
            "normal": RandomSource("standard_normal", (1, 1)),
            "other": RandomSource("standard_exponential", (2, 2)),
        }
        self.uniform = self.sources["uniform"].stream
        self.normal = self.sources["normal"].stream
        self.other = self.sources["other"].generator

    def seed_all(self, seed: int) -> None:
        """Seed every source, as `rng (seed)` does."""
        for source in self.sources.values():
            source.seed([min(max(seed, 0), 2**32 - 1)])

"""The memory that machine code and Python share: one block of 8-byte words for each run.

The block starts with the words named here. Variables and callbacks follow, where the compiler put
them. A variable that machine code cannot hold stays in the workspace, and its words say so.
"""

from pyoctave.jit.types import (
    AT_TIMES_DIAGONAL,
    RANGE,
    BundleKind,
    Kind,
    MatrixKind,
    PackedKind,
)

(
    TEMPORARY_TOP,  # temporaries last for one statement
    TEMPORARY_END,
    LOCAL_TOP,  # the arrays of a function's variables last for its call
    LOCAL_END,
    WORK,  # how much tier 1 would have had to do, in operations on scalars
    NEXT_POLL,
    CALLS_LEFT,
    ABORTED,  # a Python exception is pending
    STALE,  # a name may have changed its meaning, so no call can be trusted
    QUIT,  # leave at the end of this iteration
    POSITION,  # iterations of the outermost loop that have begun
    POLL,  # the Python function that handles signals
    MAKE_ROOM,  # the one that gives a mirrored matrix more memory
    UNIFORM,  # addresses of a random stream's buffer and cursor
    _,
    NORMAL,
    _,
    EXCHANGE,  # arguments and results of a request to Python
) = range(18)
MOST_EXCHANGED = 6
WORDS_EXCHANGED = 4  # class, data or value, rows, columns; a scalar has -1 rows
HEADER_WORDS = EXCHANGE + MOST_EXCHANGED * WORDS_EXCHANGED

# A scalar is its value and a tag: its class, or one of the two that machine code cannot read.
VALUE, TAG, IMAGINARY = range(3)
EMPTY_ROW, ELSEWHERE, REAL, LOGICAL, CHAR, DOUBLE_QUOTED_CHAR = range(-1, 5)

# A matrix. Its state is ELSEWHERE or one of the two below. It is read-only if CAPACITY is -1.
STATE, DATA, ROWS, COLUMNS, CAPACITY, PAGES = range(6)
UNCHANGED, CHANGED = 1, 2
# One that may be a range has two words more. Its step is 0 while it is an ordinary matrix.
RANGE_STEP, RANGE_LIMIT = 5, 6
CHAR_TAG = 5  # a char matrix has the tag of its elements, which gives its quote kind
IS_DIAGONAL = 5  # for a variable that holds both diagonal and ordinary matrices

# What a statement that tier 1 ran reports, and what a kernel returns.
NEXT, BREAK, CONTINUE, RETURN = range(4)


def element_size(element: int) -> int:
    return 8 if element == REAL else 1


def word_count(kind: Kind) -> int:
    if isinstance(kind, BundleKind):
        return 1 + sum(word_count(member) for _, member in kind.members)
    if isinstance(kind, PackedKind) or kind == MatrixKind(CHAR):
        return 6
    if isinstance(kind, MatrixKind) and kind.form in (RANGE, AT_TIMES_DIAGONAL):
        return 7
    return 0 if kind is None else 3 if isinstance(kind, str) else 5


def member_offsets(kind: BundleKind, start: int) -> list[tuple[str, Kind, int]]:
    """The usable members of a bundle that lies at word `start`, and where each of them lies."""
    found, offset = [], start + 1
    for name, member in kind.members:
        if member is not None:
            found.append((name, member, offset))
        offset += word_count(member)
    return found

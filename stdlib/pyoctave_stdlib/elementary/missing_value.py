"""NA, the missing value: one particular NaN, which keeps its identity in single precision."""

import struct

NA_BITS = 0x7FF840F440000000
NA: float = struct.unpack("d", struct.pack("Q", NA_BITS))[0]

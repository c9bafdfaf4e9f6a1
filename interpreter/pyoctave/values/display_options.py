"""The settings that decide how values are printed."""

DOUBLE_DIGITS = 16
SINGLE_DIGITS = 8


class DisplayOptions:
    """The state of `format`, `output_precision` and related functions, for one interpreter."""

    def __init__(self, _interp: object = None) -> None:
        self.name = "short"  # what `format` reports
        self.notation = "fixed"  # or e, g, eng, bank, rat, hex, bit, +, free, none
        self.native_order = False  # of the bytes, for hex and bit
        self.signs = "+- "  # for `format +`
        self.precision = 5
        self.compact = False
        self.uppercase = False
        self.fixed_point = False
        self.empty_dimensions = True
        self.split_rows = True
        self.struct_levels = 2
        self.struct_array_contents = False
        self.rational_length = 0  # set only by `rats`
        self.height, self.width = 24, 80

    @property
    def blank_line(self) -> str:
        """A newline, or an empty string in `format compact`."""
        return "" if self.compact else "\n"

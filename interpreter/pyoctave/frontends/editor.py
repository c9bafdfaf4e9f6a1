"""The REPL's line editor: highlighting, multi-line blocks, history and completion."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import TabsProcessor
from prompt_toolkit.lexers import Lexer, PygmentsLexer
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.styles import Style
lazy from pygments.lexers.matlab import OctaveLexer

from pyoctave.frontends.completion import find_completions
from pyoctave.frontends.console import Console
from pyoctave.frontends.history_file import HistoryFile
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.syntax.parser import count_open_levels
from pyoctave.values.conversion import decode_octave_string, encode_octave_string

_INDENT = "  "
_DEDENTING_KEYWORD = re.compile(
    r"\s*(end(if|for|while|function|switch|_try_catch|_unwind_protect)?"
    r"|until|else|elseif|case|otherwise|catch|unwind_protect_cleanup)\b"
)
# The terminal's own palette suits both light and dark backgrounds.
_STYLE = {
    "pygments.keyword": "ansiblue bold",
    "pygments.literal.string": "ansigreen",
    "pygments.literal.number": "ansimagenta",
    "pygments.comment": "ansibrightblack italic",
    "pygments.name.builtin": "ansicyan",
}


class _Completer(Completer):
    def __init__(self, interp: Interpreter) -> None:
        self._interp = interp

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        prefix, choices = find_completions(self._interp, document.text_before_cursor)
        return (Completion(choice, -len(prefix)) for choice in choices)


class _Highlighter(Lexer):
    """Pygments compiles its patterns at the first key, so that the prompt need not wait."""

    @cached_property
    def _pygments(self) -> Lexer:
        return PygmentsLexer(OctaveLexer)

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return self._pygments.lex_document(document) if document.text else lambda line: []


def _dedent_line(buffer: Buffer) -> None:
    """Align an `end` or `else` that was just typed with the start of its block."""
    line = buffer.document.current_line_before_cursor
    if _DEDENTING_KEYWORD.match(line):
        levels = count_open_levels(buffer.document.text_before_cursor.removesuffix(line))
        buffer.delete_before_cursor(len(line))
        buffer.insert_text(_INDENT * (levels - 1) + line.lstrip())


def _build_key_bindings() -> KeyBindings:
    keys, is_editing = KeyBindings(), has_focus("DEFAULT_BUFFER")

    @Condition
    def is_in_indentation() -> bool:
        return not get_app().current_buffer.document.current_line_before_cursor.strip()

    @keys.add("enter", filter=is_editing)
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
            return
        _dedent_line(buffer)
        if buffer.document.on_last_line and not count_open_levels(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.insert_text(
                "\n" + _INDENT * count_open_levels(buffer.document.text_before_cursor)
            )

    @keys.add("tab", filter=is_editing & is_in_indentation)
    def indent(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(_INDENT)

    return keys


class Editor:
    def __init__(self, console: Console, saves_history: bool) -> None:
        self._console = console
        self._output = create_output()
        # The cursor is known to be at the start of a line, and some terminals never answer.
        if isinstance(self._output, Vt100_Output):
            self._output.enable_cpr = False
        history = HistoryFile() if saves_history else InMemoryHistory()
        console.interp.history += reversed(list(history.load_history_strings()))
        self._command_session: PromptSession[str] = PromptSession(
            multiline=True,
            lexer=_Highlighter(),
            input_processors=[TabsProcessor(4, " ", " ")],
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            completer=_Completer(console.interp),
            complete_while_typing=False,
            history=history,
            enable_history_search=True,
            enable_suspend=True,
            auto_suggest=AutoSuggestFromHistory(),
            key_bindings=_build_key_bindings(),
            output=self._output,
        )

    @cached_property
    def _input_session(self) -> PromptSession[str]:
        completer = self._command_session.completer
        return PromptSession(completer=completer, complete_while_typing=False, output=self._output)

    def _read_input(self, session: PromptSession[str], prompt: str) -> str | None:
        screen = self._console.screen

        def process_window_events(context: Any) -> None:
            screen.wait_until(context.input_is_ready)

        try:
            hook = process_window_events if screen.has_windows else None
            return session.prompt(ANSI(prompt), inputhook=hook)
        except EOFError:
            return None

    def read_command(self, prompt: str, continuation: str) -> str | None:
        """Return a complete statement or block, or None at Ctrl-D."""
        self._command_session.prompt_continuation = continuation
        return self._read_input(self._command_session, prompt)

    def read_line(self, prompt: str) -> str | None:
        """Return a line for `input` or `keyboard`, redrawing any unfinished output line first."""
        partial_line, self._console.last_line = self._console.last_line.rpartition("\r")[2], ""
        self._output.write_raw("\r")
        answer = self._read_input(
            self._input_session, decode_octave_string(partial_line + prompt).expandtabs()
        )
        return None if answer is None else encode_octave_string(answer)

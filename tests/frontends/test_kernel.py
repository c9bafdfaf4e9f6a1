"""The notebook kernel, installed by the command and driven as Jupyter drives it."""

import base64

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from support.doc_examples import find_code_blocks
from support.processes import TIMEOUT_SECONDS, make_environment, run_shell


class Notebook:
    def __init__(self, manager):
        self.manager, self.client = manager, manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(TIMEOUT_SECONDS)

    def run(self, code, on_output=lambda: None, **settings):
        """Execute the cell `code` and return its reply. Its output is stored in `outputs`."""
        self.outputs = []

        def collect_output(message):
            if message["msg_type"] in ("stream", "display_data", "error"):
                self.outputs.append(message["content"])
                on_output()

        settings |= {
            "output_hook": collect_output,
            "timeout": TIMEOUT_SECONDS,
            "stop_on_error": False,
        }
        return self.client.execute_interactive(code, **settings)["content"]

    def get_text(self, name="stdout"):
        return "".join(item["text"] for item in self.outputs if item.get("name") == name)

    def get_images(self):
        return [
            base64.b64decode(item["data"]["image/png"]) for item in self.outputs if "data" in item
        ]

    def send_request(self, request, *args):
        getattr(self.client, request)(*args)
        return self.client.get_shell_msg(timeout=TIMEOUT_SECONDS)["content"]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    directory = tmp_path_factory.mktemp("jupyter")
    (install,) = find_code_blocks("notebook.md", "sh")
    assert run_shell(install, JUPYTER_DATA_DIR=directory).startswith("Installed")
    (directory / "random.py").write_text("raise SystemExit('a file beside the notebook')")
    kernels = KernelSpecManager(kernel_dirs=[str(directory / "kernels")])
    manager = KernelManager(kernel_name="pyoctave", kernel_spec_manager=kernels)
    manager.start_kernel(cwd=directory, env=make_environment(IPYTHONDIR=directory))
    try:
        opened = Notebook(manager)
        yield opened
        opened.client.stop_channels()
    finally:
        manager.shutdown_kernel(now=True)


def test_examples_in_the_manual(notebook):
    printing, plotting = find_code_blocks("notebook.md", "octave")
    assert notebook.run(printing)["status"] == "ok"
    assert notebook.get_text() == "50 points\n"
    assert notebook.run(plotting)["status"] == "ok"
    assert [image[:4] for image in notebook.get_images()] == [b"\x89PNG"]


def test_only_changed_figures_are_shown(notebook):
    notebook.run("close all; plot(1:2); figure; plot(1:3); figure('visible', 'off'); plot(1:4);")
    assert len(notebook.get_images()) == 2
    notebook.run("x = 1;")
    assert notebook.outputs == []
    notebook.run("figure(1); title('again'); error('late')")
    assert len(notebook.get_images()) == 1


def test_errors_and_warnings(notebook):
    reply = notebook.run("disp('é'); warning('careful');\nerror('my:id', 'très bad')")
    assert (reply["status"], reply["ename"], reply["evalue"]) == ("error", "my:id", "très bad")
    assert "  at input:2:1" in notebook.outputs[-1]["traceback"]
    assert (notebook.get_text(), notebook.get_text("stderr")) == ("é\n", "warning: careful\n")


def test_exit_ends_only_the_cell(notebook):
    assert notebook.run("kept = 1; exit; kept = 2;")["status"] == "ok"
    notebook.run("kept")
    assert notebook.get_text() == "kept = 1\n"


@pytest.mark.parametrize("blocking_code", ["while true, n += 1; end", "pause(1000)"])
def test_output_streams_and_an_interrupt_keeps_the_variables(notebook, blocking_code):
    def interrupt():
        if len(notebook.outputs) == 1:
            notebook.manager.interrupt_kernel()

    reply = notebook.run(f"n = 1; printf('started'); {blocking_code}", interrupt)
    assert (reply["status"], reply["ename"]) == ("error", "interrupted")
    notebook.run("n >= 1")
    assert notebook.get_text() == "ans = 1\n"


def test_input(notebook):
    prompts = []

    def send_input(request):
        prompts.append(request["content"]["prompt"])
        notebook.client.input("6 * 7")

    notebook.run("n = input('âge? ')", allow_stdin=True, stdin_hook=send_input)
    assert (prompts, notebook.get_text()) == (["âge? "], "n = 42\n")
    assert "input" in notebook.run("input('n? ')", allow_stdin=False)["evalue"]


def test_completion(notebook):
    notebook.run("trial.mass = 1;")
    reply = notebook.send_request("complete", "1 + trial.ma + 2", 12)
    assert (reply["matches"], reply["cursor_start"], reply["cursor_end"]) == (["mass"], 10, 12)


@pytest.mark.parametrize(
    ("code", "cursor"), [("linspace", 0), ("linspace", 3), ("x = linspace(0, ", 16)]
)
def test_help_at_the_cursor(notebook, code, cursor):
    assert "linspace (" in notebook.send_request("inspect", code, cursor)["data"]["text/plain"]


def test_help_on_a_variable_or_nothing(notebook):
    notebook.run("depth = [1 2 3];")
    assert notebook.send_request("inspect", "depth", 5)["data"]["text/plain"] == "depth: 1x3 double"
    assert not notebook.send_request("inspect", "no_such_thing", 3)["found"]


def test_incomplete_code_is_detected(notebook):
    assert notebook.send_request("is_complete", "if x")["status"] == "incomplete"
    assert notebook.send_request("is_complete", "if x, end")["status"] == "complete"


def test_closed_and_overwritten_figures_are_shown(notebook):
    notebook.run("close all; plot(1:2); close; plot(1:3); pause(0.001); plot(1:4);")
    assert len(set(notebook.get_images())) == 3
    notebook.run("close all")
    assert notebook.outputs == []

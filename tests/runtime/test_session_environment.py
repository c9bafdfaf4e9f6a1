"""The clock, the environment and the current directory belong to one session."""

import os

from pyoctave_stdlib.system.clock import Clock
from pyoctave_stdlib.system.files import delete_files


def test_every_clock_function_follows_a_shifted_clock(octave):
    clock = octave.interp.get_state(Clock)
    clock.offset = 993_000_000 - clock.get_time()
    printed = octave("printf('%d ', clock()(1), datevec(now)(1), gmtime(time).year, date()(8:11))")
    assert printed == "2001 2001 101 50 48 48 49 "


def test_a_skipped_wait_moves_the_clock(octave):
    clock = octave.interp.get_state(Clock)
    clock.skips_sleep = True
    octave("sleep(3600); usleep(5e5)")
    assert clock.offset == 3600.5


def test_setenv_reaches_commands_but_not_the_host(octave):
    octave(
        "setenv('COURSE_NAME', 'numerics'); [status, out] = system('echo $COURSE_NAME; exit 3');"
    )
    assert (octave["status"], octave["out"]) == (3, "numerics\n")
    assert "COURSE_NAME" not in os.environ


def test_cd_changes_which_functions_are_found_but_not_the_process(octave, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "print_name.m").write_text(
            f"function print_name()\n  disp('{name}');\nend\n"
        )
    assert octave("for d = {'one', '../two'}, cd(d{1}); print_name(); end") == "one\ntwo\n"
    assert os.getcwd() == str(tmp_path)


def test_an_empty_name_is_not_the_current_directory(octave, tmp_path):
    (tmp_path / "kept.txt").touch()
    octave("confirm_recursive_rmdir(false); ok = rmdir('', 's'); moved = movefile('', 'x');")
    assert (octave["ok"], octave["moved"]) == (False, False)
    assert (tmp_path / "kept.txt").exists()


def test_delete_takes_wildcards_and_warns_of_missing_files(octave, tmp_path):
    for name in ("a.tmp", "b.tmp", "c.txt"):
        (tmp_path / name).touch()
    with octave.interp.execution_context():
        delete_files(octave.interp, "*.tmp", "absent")
    assert [file.name for file in tmp_path.iterdir()] == ["c.txt"]
    assert octave.stderr == "warning: delete: no such file: absent\n"

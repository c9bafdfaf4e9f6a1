import sys

FUNCTIONS = """
function y = fib (n), if (n < 2) y = n; else y = fib (n - 1) + fib (n - 2); end, end
function y = spelled (n), y = eval ("fib (n)"); end
"""


def test_calls_are_counted_only_while_the_profiler_is_on(octave):
    octave(FUNCTIONS + "profile on; spelled (5); profile off; fib (3);")
    listing = """for f = profile ("info").FunctionTable'
      printf ("%s %d %d;", f.FunctionName, f.NumCalls, f.IsRecursive);
    end"""
    assert octave(listing) == "spelled 1 0;fib 15 1;"
    assert len(octave("profshow (1)").splitlines()) == 3
    assert octave("profile clear; " + listing) == ""


def test_closing_the_session_stops_the_profiler(octave):
    octave("profile on")
    octave.interp.close()
    assert sys.getprofile() is None
    assert octave.interp.jit.enabled


def test_info_has_the_call_tree(octave):
    octave(FUNCTIONS + "profile on; spelled (2); fib (1); profile off; p = profile ('info');")
    assert octave("printf ('%s ', fieldnames (p){:})") == "FunctionTable Hierarchical "
    octave("top = p.Hierarchical; inner = top(1).Children; leaf = inner.Children;")
    assert octave("printf ('%d ', top.Index, inner.NumCalls, leaf.NumCalls)") == "1 2 1 2 "
    assert octave("disp (size (leaf.Children))") == "   0   1\n"
    assert octave("disp (top(1).TotalTime == top(1).SelfTime + inner.TotalTime)") == "1\n"
    assert octave("f = p.FunctionTable(2); printf ('%d ', f.Parents, f.Children)") == "1 2 2 "

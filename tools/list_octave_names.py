"""Write the lists of names that Octave and its usual packages define: `make names`.

The lists tell a function that pyoctave lacks from a misspelt name. Names that are listed already
are kept, since some belong to MATLAB or to packages that are not installed here.
"""

import subprocess
import tempfile
import textwrap
from pathlib import Path

from pyoctave.runtime import undefined_names

TOOLS = Path(__file__).resolve().parent
RUNTIME = Path(undefined_names.__file__).parent

_CORE_SCRIPT = 'printf ("%s\\n", [__list_functions__(); __builtins__()]{:})'
_PACKAGE_SCRIPT = """
warning off
for package = pkg ("list")
  [name, directory] = deal (package{1}.name, package{1}.dir);
  pkg ("load", name);
  provided = cellfun (@(group) group.functions(:), pkg ("describe", "-verbose", name){1}.provides,
                      "UniformOutput", false);
  names = vertcat (provided{:});
  for entry = strsplit (path (), pathsep ())
    if (any (strfind (entry{1}, [name "-" package{1}.version])))
      names = [names; __list_functions__(entry{1})(:); glob([entry{1} "/@*/*.m"])];
    end
  end
  printf ([name " %s\\n"], regexprep (names, '.*/|\\.m$', ""){:});
end
"""


def run_reference(tool: str, script: str) -> list[str]:
    """Return the lines that `script` prints, run in an empty directory."""
    with tempfile.TemporaryDirectory() as directory:
        command = [TOOLS / tool, "--eval", script]
        result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)
    return result.stdout.splitlines()


def write_listing(file_name: str, headings: dict[str, str]) -> None:
    """Write each name of `headings` under its heading, below the file's first line."""
    path = RUNTIME / file_name
    lines = path.read_text(encoding="ascii").splitlines()[:1]
    for heading in sorted(set(headings.values())):
        lines += [f"[{heading}]"] if heading else []
        lines += textwrap.wrap(" ".join(sorted(k for k in headings if headings[k] == heading)), 100)
    path.write_text("\n".join(lines) + "\n", encoding="ascii")


def main() -> None:
    core = undefined_names.read_listing("octave_names.txt")
    core |= dict.fromkeys(run_reference("reference-octave", _CORE_SCRIPT), "")
    packages = dict(undefined_names.read_listing("package_names.txt"))
    for package, name in map(str.split, run_reference("reference-packages", _PACKAGE_SCRIPT)):
        is_public = name.isidentifier() and not name.startswith("__")
        if (
            is_public
            and name not in core
            and packages.get(name, undefined_names.MATLAB) == undefined_names.MATLAB
        ):
            packages[name] = package
    write_listing("octave_names.txt", core)
    write_listing("package_names.txt", packages)


if __name__ == "__main__":
    main()

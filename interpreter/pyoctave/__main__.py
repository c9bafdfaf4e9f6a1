"""`python -m pyoctave`"""

from pyoctave.frontends.entry import main

main()

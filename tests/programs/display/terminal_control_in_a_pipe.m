% differs: by their help, clc and home write nothing unless the output is a terminal.
printf ("a"); home (); clc (); printf ("b\n");

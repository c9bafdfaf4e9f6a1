% differs: Octave 10 refuses the operators of Octave 2.1, and characters pasted from slides.
printf ("%d ", 2 ** 3, [1 2] .** 2, 1 .+ 2, 3 .- 1, 1 <> 2, 1 + \
        2);
printf (“%s %d\n”, ‘pasted’, 5 – 3);

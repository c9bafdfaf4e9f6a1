% Windows of odd, even and minimal length, and power spectra by each option.
for count = [1 2 5 6]
  show_values (bartlett (count), blackman (count), hanning (count));
end
show_values (blackman (4, "periodic"), hanning (4, "periodic"), hanning (4, "symmetric"));
show_values (sinc ([0 0.5 -1.5; 2.2 3 NaN]), sinc (1i), sinc ([]));
x = [1 3 2 5 4 0];
for arguments = {{x, [], 8}, {x(1:5), hamming(5), 5, 100}, {x, [], 4, 10, "twosided"}, {[1 1i 2 5], [], 4}}
  [power, frequencies] = periodogram (arguments{1}{:});
  show_values (power, frequencies);
end
disp (size (periodogram (1:10)));
for call = {@() hanning(0), @() hanning(2.5), @() blackman(3, "open"), @() bartlett([1 2])}
  try
    call{1} ();
  catch exception
    disp (exception.message);
  end
end

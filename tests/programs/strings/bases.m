dec2bin([1 5 -3])
dec2bin(5, 8)
dec2hex(255)
dec2base(100, 'abc')
dec2base(-2.25, 2, 4, 3)
all(base2dec(dec2base(0:99, 7), 7)' == 0:99)
[bin2dec('1 01'), hex2dec('fF'), bin2dec('12')]
num2hex(single([1 -2]))
hex2num('4004')

mustBeFinite ([1 -2]); mustBeInteger ([1 -2]); mustBeLessThan ([1 2], 3);
mustBeNonzero ([1 -2]); mustBeNumeric (int8 (1)); mustBePositive ([1 0.5]);
disp ("accepted");
try, rethrow (struct ("message", "again", "identifier", "my:id")); catch failure
  printf ("%s|%s\n", failure.identifier, failure.message);
end

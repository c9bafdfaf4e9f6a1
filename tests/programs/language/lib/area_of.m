% AREA_OF  The area of a rectangle.
%   a = area_of (width, height)
function a = area_of (width, height = width)
  a = product_of (width, height) * unit_scale ();

function p = product_of (a, b)
  p = a * b;

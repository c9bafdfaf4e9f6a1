% Updates of the QR factorisation, rotations and reflections. The signs of R are not unique.
[Q, R] = qr ([2 1; -1 3; 4 0.5]);
function result = product_and_factor (update, varargin)
  [Q, R] = update (varargin{:});
  result = {Q * R, abs(R)};
end
show ('product_and_factor(@qrupdate, Q, R, [1; 2; 3], [1; -1])')
show ('product_and_factor(@qrinsert, Q, R, 2, [7; 8; 9])')
show ('product_and_factor(@qrinsert, Q, R, 1, [7 8], "row")')
show ('product_and_factor(@qrdelete, Q, R, 1)')
show ('product_and_factor(@qrdelete, Q, R, 2, "row")')
show ('product_and_factor(@qrshift, Q, R, 1, 2)')
show ('qrinsert(Q, R, 1, [1; 2; 3], "page")', 2)
show ('givens(3, 4)')
show ('givens(-1, 2)', 2)
show ('givens(0, 0)')
show ('givens(1i, 2)')
show ('givens(single(1), 0)')
show ('planerot([5; -12])', 2)
show ('planerot([1 2 3])')
show ('housh([3; 4; 12], 1, 0)', 3)
show ('housh([1; -2], 2, 0)', 3)
show ('housh([0; 0], 1, 0)', 3)
show ('mgorth([1; 2; 2], [1; 0; 0])', 2)
show ('mgorth([1i; 2; 2], [0.6 0; 0.8 0; 0 1])', 2)
show ('mgorth([1; 2], [1; 0; 0])')

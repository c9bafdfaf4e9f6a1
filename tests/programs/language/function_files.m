area_of (2, 3), area_of (4)
exist ("area_of"), exist ("product_of"), nargin ("area_of")
try, unit_scale (), catch err, disp (err.identifier), end
disp (help ("area_of"))
shapes.corners ("square")
f = @shapes.corners; f ("triangle")

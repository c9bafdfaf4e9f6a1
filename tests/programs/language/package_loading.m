% differs: by dialect.md, a package's function needs no installation. The standard normal distribution has median 0.
pkg load statistics
disp (exist ('normcdf') > 0)
disp (normcdf (0))

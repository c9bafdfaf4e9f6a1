% A surface with its contours.
[x, y, z] = peaks (30);
surfc (x, y, z);
xlabel ("x");
ylabel ("y");
zlabel ("z");
title ("surfc (peaks)");
colorbar;

% CreateFcn, DeleteFcn and CloseRequestFcn, as code, function handles and cell arrays.
set (0, "defaultfigurevisible", "off");
function report (h, event, varargin)
  printf ("%s '%s': %d extra, beingdeleted %s, gcbo %d, gcbf %d\n", get (h, "type"), get (h, "tag"),
          numel (varargin), get (h, "beingdeleted"), gcbo () == h, gcbf () == ancestor (h, "figure"));
end

f = figure ("createfcn", @report, "deletefcn", {@report, 1, 2}, "tag", "outer");
axes ("deletefcn", @report, "createfcn", @report);
line ([0 1], [0 1], "createfcn", @report, "deletefcn", @report, "tag", "first");
line ([0 1], [0 1], "deletefcn", @report, "tag", "second");
close (f);

f = figure ();
plot (1:3, "deletefcn", "disp ('replaced')"); plot (1:4);
plot (1:3, "deletefcn", "disp ('cla')"); cla;
plot (1:3, "deletefcn", "disp ('clf')"); clf;
h = plot (1:3, "deletefcn", @(h, event) delete (h)); delete (h); disp (ishandle (h));
h = plot (1:3, "deletefcn", @(varargin) error ("reported only")); delete (h); disp (ishandle (h));
try, set (gca, "deletefcn", 3); catch err, disp (err.message); end

disp (get (f, "closerequestfcn"));
set (f, "closerequestfcn", @report);
close (f); close all; disp (ishandle (f));
close (f, "force"); disp (ishandle (f));
f = figure ("closerequestfcn", "disp ('closing'); closereq");
close (f); disp (ishandle (f));
disp (size (gcbo ())); disp (size (gcbf ()));

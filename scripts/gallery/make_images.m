% Writes the images of docs/plots.md. Run it from this directory.
for name = {"curves", "charts", "fields", "surfaces"}
  figure ();
  source ([name{1}, ".m"]);
  print (["../../docs/images/", name{1}, ".png"], "-r80");
end

warning ("off", "Octave:legacy-function");
text = "name;mark;group\nAna Rita;17.5;1\n\"Rui; jr\";;2\n";
c = textscan (text, "%q %f %d8", "Delimiter", ";", "HeaderLines", 1)
c = textscan ("1 2 # first\n3 4\n5 6\n", "%f %f", 2, "CommentStyle", "#", "CollectOutput", true)
c = textscan ("x=1,n/a\nx=2,5", "x=%f %f", "Delimiter", ",", "TreatAsEmpty", "n/a")
[names, marks] = strread ("ana 17 rui 14", "%s %f")
[day, month] = strread ("14/3 25/4", "%d/%d")

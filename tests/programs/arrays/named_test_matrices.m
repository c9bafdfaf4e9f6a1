for name = strsplit (["cauchy circul clement fiedler forsythe frank gcdmat grcar jordbloc kms ", ...
                      "lehmer lotkin minij moler parter pei redheff riemann ris triw"])
  printf ("%s %s\n", name{1}, mat2str (gallery (name{1}, 5) + 0, 4));
end
for name = {"jordbloc", "kms", "moler", "pei", "triw", "forsythe", "grcar"}
  printf ("%s %s\n", name{1}, mat2str (gallery (name{1}, 4, 2) + 0, 4));
end

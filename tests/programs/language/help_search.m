% differs: lookfor searches pyoctave's own help. By its definition it finds a word in any case, and an absent word nowhere.
disp (any (strcmp (lookfor ('ISKEYWORD'), 'iskeyword')))
disp (numel (lookfor ('zzzzqqqq')))

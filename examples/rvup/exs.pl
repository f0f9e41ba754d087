% Reverse a word and write it in capitals.
pos(rvup([a,l,i,c,e], ['E','C','I','L','A'])).

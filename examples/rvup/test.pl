pos(rvup([x], ['X'])).
pos(rvup([b,o,b], ['B','O','B'])).
pos(rvup([m,a,r,g,a,r,e,t], ['T','E','R','A','G','R','A','M'])).
neg(rvup([e,v,a], ['E','V','A'])).
neg(rvup([e,v,a], [a,v,e])).
neg(rvup([e,v,a], ['V','E'])).

% The way out of a building of 16 floors, from one room at the top.
pos(fire16(at(8,8,16), at(10,10,1))).

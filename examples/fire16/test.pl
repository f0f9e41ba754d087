% A way out from each of the 60 free cells of the top floor.
pos(fire16(at(R, C, 16), at(10, 10, 1))) :- between(1, 10, R), between(1, 10, C), free(R, C).

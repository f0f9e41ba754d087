% Where one can get without a car.
pos(journey(ash, birch)).
pos(journey(dale, elm)).
pos(journey(ash, fir)).
pos(journey(birch, elm)).
neg(journey(fir, ash)).
neg(journey(gorse, elm)).
neg(journey(ash, gorse)).

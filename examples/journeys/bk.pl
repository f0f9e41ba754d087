% One-way lines between made-up towns. Some run in a circle.
rail(ash, birch).
rail(birch, cedar).
rail(cedar, ash).
rail(elm, fir).
ferry(cedar, dale).
ferry(dale, elm).
road(fir, ash).
road(gorse, dale).

% A regular grammar, from one word that it accepts.
pos(abc4([a,b,c,d,e,f,c,d,e,f,g,h], [])).

pos(abc4([a,b,g,h], [])).
pos(abc4([a,b,c,d,e,f,g,h], [])).
pos(abc4([a,b,c,d,e,f,c,d,e,f,c,d,e,f,g,h], [])).
neg(abc4([a,b,c,d,g,h], [])).
neg(abc4([c,d,e,f,g,h], [])).
neg(abc4([a,b,c,d,e,f], [])).

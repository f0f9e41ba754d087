% win_K(Before, After): crosses' move wins in K moves. The examples are those of Ai and others (2021).

pos(win_1(s(x, b(e,e,o, o,x,x, o,e,x)), s(o, b(x,e,o, o,x,x, o,e,x)))).
pos(win_1(s(x, b(x,o,x, e,o,e, o,e,x)), s(o, b(x,o,x, e,o,x, o,e,x)))).
pos(win_1(s(x, b(x,o,o, o,x,e, x,e,e)), s(o, b(x,o,o, o,x,e, x,e,x)))).
neg(win_1(s(x, b(e,e,o, o,x,x, o,e,x)), s(o, b(e,x,o, o,x,x, o,e,x)))).
neg(win_1(s(x, b(x,o,x, e,o,e, o,e,x)), s(o, b(x,o,x, e,o,e, o,x,x)))).
neg(win_1(s(x, b(x,o,o, o,x,e, x,e,e)), s(o, b(x,o,o, o,x,x, x,e,e)))).

pos(win_2(s(x, b(e,e,e, o,x,x, e,o,e)), s(o, b(e,e,x, o,x,x, e,o,e)))).
pos(win_2(s(x, b(x,e,e, o,e,e, x,e,o)), s(o, b(x,e,x, o,e,e, x,e,o)))).
pos(win_2(s(x, b(o,e,e, x,e,e, x,e,o)), s(o, b(o,e,e, x,x,e, x,e,o)))).
neg(win_2(s(x, b(e,e,e, o,x,x, e,o,e)), s(o, b(e,e,e, o,x,x, x,o,e)))).
neg(win_2(s(x, b(x,e,e, o,e,e, x,e,o)), s(o, b(x,e,e, o,x,e, x,e,o)))).
neg(win_2(s(x, b(x,e,e, e,o,e, e,o,x)), s(o, b(x,e,x, e,o,e, e,o,x)))).

pos(win_3(s(x, b(e,x,e, e,e,e, e,e,o)), s(o, b(e,x,x, e,e,e, e,e,o)))).
pos(win_3(s(x, b(e,o,e, e,e,e, e,e,x)), s(o, b(e,o,e, e,e,e, x,e,x)))).
pos(win_3(s(x, b(e,e,e, e,e,e, o,e,x)), s(o, b(x,e,e, e,e,e, o,e,x)))).
neg(win_3(s(x, b(e,x,e, e,e,e, e,e,o)), s(o, b(e,x,e, e,x,e, e,e,o)))).
neg(win_3(s(x, b(e,o,e, e,e,e, e,e,x)), s(o, b(e,o,e, x,e,e, e,e,x)))).
neg(win_3(s(x, b(e,e,e, e,e,e, o,e,x)), s(o, b(e,e,e, e,x,e, o,e,x)))).

pos(even(0)).
pos(even(2)).
pos(even(4)).
pos(even(6)).
pos(even(8)).

neg(even(1)).
neg(even(3)).
neg(even(5)).
neg(even(7)).
neg(even(9)).

pos(odd(1)).
pos(odd(3)).
pos(odd(5)).
pos(odd(7)).
pos(odd(9)).

neg(odd(0)).
neg(odd(2)).
neg(odd(4)).
neg(odd(6)).
neg(odd(8)).

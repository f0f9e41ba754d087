pos(even(40)).
pos(even(42)).
pos(even(44)).

neg(even(41)).
neg(even(43)).
neg(even(45)).

pos(odd(41)).
pos(odd(43)).
pos(odd(45)).

neg(odd(40)).
neg(odd(42)).
neg(odd(44)).

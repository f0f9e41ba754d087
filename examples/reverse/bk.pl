% Four ways to take a list apart and put one together.
head([H|_], H).
tail([_|T], T).
empty([]).
add_last(List, X, Longer) :- append(List, [X], Longer).

% Lists of numbers. The program to learn has a base case and two recursive clauses.
head([H|_], H).
tail([_|T], T).
empty([]).
cons(H, T, [H|T]).
even(N) :- 0 is N mod 2.
odd(N) :- 1 is N mod 2.

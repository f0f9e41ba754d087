% Three small worlds, which hold twelve of the 63 primitives in Muggleton's DeepLog
% lecture. The other 51 are stock primitives. abc4, fire16 and rvup load this file.

% A chess board. A square is at(Row, Column).

chs_north(at(R, C), at(S, C)) :- on_board(R, C), S is R + 1, on_board(S, C).
chs_south(at(R, C), at(S, C)) :- on_board(R, C), S is R - 1, on_board(S, C).
chs_east(at(R, C), at(R, D)) :- on_board(R, C), D is C + 1, on_board(R, D).
chs_west(at(R, C), at(R, D)) :- on_board(R, C), D is C - 1, on_board(R, D).

on_board(R, C) :- between(1, 8, R), between(1, 8, C).

% A building of 16 like floors. A cell is at(Row, Column, Floor), row 1 is south,
% and column 1 is west. The only stairs are at row 1, column 1.

plan(10, '..........').
plan(9,  '.########.').
plan(8,  '.#......#.').
plan(7,  '.#.######.').
plan(6,  '.#.#....#.').
plan(5,  '.#.#.####.').
plan(4,  '.#.#.#..#.').
plan(3,  '.#.#.#..#.').
plan(2,  '.#.#.#.##.').
plan(1,  '.#........').

% One step or more to the north, south, east or west; one floor down or up.
ns(From, To) :- walk(From, 1, 0, To).
ss(From, To) :- walk(From, -1, 0, To).
es(From, To) :- walk(From, 0, 1, To).
ws(From, To) :- walk(From, 0, -1, To).
down(at(1, 1, F), at(1, 1, G)) :- F > 1, G is F - 1.
up(at(1, 1, F), at(1, 1, G)) :- F < 16, G is F + 1.

walk(at(R, C, F), North, East, To) :- free(R, C), walk_on(R, C, F, North, East, To).

walk_on(R, C, F, North, East, To) :-
    S is R + North, D is C + East, free(S, D),
    ( To = at(S, D, F) ; walk_on(S, D, F, North, East, To) ).

free(R, C) :- plan(R, Row), C >= 1, Before is C - 1, sub_atom(Row, Before, 1, _, '.').

% A family.

parent(harry, john).   parent(harry, tom).     parent(sally, john).   parent(sally, tom).
parent(john, maggie).  parent(john, jeremy).   parent(edith, maggie). parent(edith, jeremy).
parent(tom, phil).     parent(tom, alice).     parent(mary, phil).    parent(mary, alice).
parent(bill, jill).    parent(bill, bob).      parent(maggie, jill).  parent(maggie, bob).
parent(bob, henry).    parent(henry, will).    parent(will, fred).

child(X, Y) :- parent(Y, X).

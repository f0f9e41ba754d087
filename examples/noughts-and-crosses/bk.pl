% Noughts and crosses, after Ai, Muggleton, Hocquette, Gromowski and Schmid (2021).
% A position is s(Side, b(C1, ..., C9)): the side to move, and the cells row by row,
% each x, o or e for empty.

% The side to move marks an empty cell.
move(s(Side, Before), s(Other, After)) :-
    opponent(Side, Other),
    Before =.. [b|Cells],
    select(e, Cells, Side, Marked),
    After =.. [b|Marked].

% The side that has just moved has three in a line.
won(s(Side, Board)) :-
    opponent(Side, Mover),
    lines(Board, Lines),
    memberchk(l(Mover, Mover, Mover), Lines).

% Count lines hold two of Mark and an empty cell.
number_of_pairs(s(_, Board), Mark, Count) :-
    opponent(Mark, _),
    lines(Board, Lines),
    pairs(Lines, Mark, 0, Count).

opponent(x, o).
opponent(o, x).

lines(b(A,B,C, D,E,F, G,H,I),
      [l(A,B,C), l(D,E,F), l(G,H,I), l(A,D,G), l(B,E,H), l(C,F,I), l(A,E,I), l(C,E,G)]).

pairs([], _, Count, Count).
pairs([Line|Lines], Mark, SoFar, Count) :-
    ( pair(Line, Mark) -> Next is SoFar + 1 ; Next = SoFar ),
    pairs(Lines, Mark, Next, Count).

pair(l(e, M, M), M).
pair(l(M, e, M), M).
pair(l(M, M, e), M).

% How educe explain words these, and what a position costs to hold in mind.
% educe note: says(win_1(Board, Board2), "the move from {Board} to {Board2} wins at once")
% educe note: says(\+ win_1(Board, Board2), "the move from {Board} to {Board2} does not win at once")
% educe note: says(win_2(Board, Board2), "the move from {Board} to {Board2} wins in two")
% educe note: says(\+ win_2(Board, Board2), "the move from {Board} to {Board2} does not win in two")
% educe note: says(win_3(Board, Board2), "the move from {Board} to {Board2} wins in three")
% educe note: says(\+ win_3(Board, Board2), "the move from {Board} to {Board2} does not win in three")
% educe note: says(won(Board), "{Board} has three in a line")
% educe note: says(number_of_pairs(Board, Mark, 0), "{Mark} has no pair on {Board}")
% educe note: says(\+ number_of_pairs(Board, Mark, 0), "{Mark} should have no pair on {Board}")
% educe note: says(number_of_pairs(Board, Mark, 1), "{Mark} has one pair on {Board}")
% educe note: says(number_of_pairs(Board, Mark, Count), "{Mark} has {Count} pairs on {Board}")
% educe note: costs(s/2, 9)

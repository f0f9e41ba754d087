curriculum([win_1, win_2, win_3]).

body_pred(move/2).
body_pred(won/1).
body_pred(number_of_pairs/3).

% C, D, E and F are constants to be found.
metarule(postcon,   [P,Q,R],         [P,A,B], [[Q,A,B], [R,B]]).
metarule(test_then, [P,Q,R,C,D],     [P,A],   [[Q,A,C,D], [R,A]]).
metarule(step_then, [P,Q,R],         [P,A],   [[Q,A,B], [R,B]]).
metarule(two_tests, [P,Q,R,C,D,E,F], [P,A],   [[Q,A,C,D], [R,A,E,F]]).

max_clauses(6).

curriculum([merger, sorter]).

body_pred(parse_exprs/2).
body_pred(compare_nums/2).
body_pred(single_expr/2).
body_pred(drop_bag_remaining/2).
body_pred(recycle_memory/2).

metarule(chain,   [P,Q,R], [P,A,B], [[Q,A,C], [R,C,B]]).
metarule(tailrec, [P,Q],   [P,A,B], [[Q,A,C], [P,C,B]]).

% Of the programs of up to four clauses, take the one that compares least in its worst example.
max_clauses(4).
prefer(cheapest).

run_cost(Example, Comparisons) :- arg(2, Example, state(_, _, _, _, Comparisons)).

% A robot that merges sorted runs, after Ai, Langer, Muggleton and Schmid (2023).
% Its state is state(Runs, Left, Right, Memory, Comparisons): the runs that wait, a bag
% in each hand, the runs it has made (newest first), and how often it has compared.

% Take the first two runs into the bags, and start a new run.
parse_exprs(state([Left, Right|Runs], [], [], Memory, N),
            state(Runs, Left, Right, [[]|Memory], N)).

% Move the smaller of the two front numbers to the end of the new run.
compare_nums(state(Runs, [L|Ls], [R|Rs], [Run|Memory], N),
             state(Runs, Left, Right, [Longer|Memory], M)) :-
    (   L =< R
    ->  Smaller = L, Left = Ls, Right = [R|Rs]
    ;   Smaller = R, Left = [L|Ls], Right = Rs
    ),
    append(Run, [Smaller], Longer),
    M is N + 1.

% With one bag empty, move all of the other to the end of the new run.
drop_bag_remaining(state(Runs, Left, Right, [Run|Memory], N),
                   state(Runs, [], [], [Longer|Memory], N)) :-
    ( Left == [] -> Rest = Right ; Right == [], Rest = Left ),
    append(Run, Rest, Longer).

% With at most one run waiting, put the runs made before it, oldest first.
recycle_memory(state(Odd, Left, Right, [Run|Memory], N),
               state(Runs, Left, Right, [], N)) :-
    Odd \= [_, _|_],
    reverse([Run|Memory], Made),
    append(Made, Odd, Runs).

% One run is all that is left.
single_expr(state([Run], [], [], [], N), state([Run], [], [], [], N)).

% How educe explain words these.
% educe note: says(merger(state([L, R|_], _, _, _, _), state(_, _, _, [Run|_], _)), "{L} and {R} merge into {Run}")
% educe note: says(\+ merger(state([L, R|_], _, _, _, _), state(_, _, _, [Run|_], _)), "{L} and {R} do not merge into {Run}")
% educe note: says(sorter(state(Runs, _, _, _, _), state([Run], _, _, _, _)), "{Runs} sorts into {Run}")
% educe note: says(parse_exprs(state([L, R|_], _, _, _, _), _), "{L} and {R} go into the two bags")
% educe note: says(compare_nums(state(_, [L|_], [R|_], _, _), state(_, _, _, [Run|_], _)), "the smaller of {L} and {R} goes next, which makes {Run}")
% educe note: says(drop_bag_remaining(_, state(_, _, _, [Run|_], _)), "one bag is empty, so the other follows, which makes {Run}")
% educe note: says(\+ drop_bag_remaining(_, state(_, _, _, [Run|_], _)), "the run does not end as {Run}")
% educe note: says(recycle_memory(_, state(Runs, _, _, _, _)), "the next round starts with {Runs}")
% educe note: says(single_expr(state([Run], _, _, _, _), _), "{Run} is the only run left")

first([X|_], X).
rest([_|Xs], Xs).
backwards(Xs, Ys) :- is_list(Xs), reverse(Xs, Ys).

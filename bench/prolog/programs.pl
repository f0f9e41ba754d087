app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).

pick(X, [X|T], T).
pick(X, [H|T], [H|R]) :- pick(X, T, R).
queens([], Qs, Qs).
queens([N|Ns], Placed, Qs) :- pick(Q, [N|Ns], Rest), safe(Placed, Q, 1), queens(Rest, [Q|Placed], Qs).
safe([], _, _).
safe([P|Ps], Q, D) :- P =\= Q+D, P =\= Q-D, E is D+1, safe(Ps, Q, E).

:- table path/2.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
edge(X, Y) :- Y is (X+1) mod 500.
edge(X, Y) :- Y is (X*7) mod 500.

naive_reverse :- numlist(1, 30, L), forall(between(1, 30000, _), nrev(L, _)).
ten_queens :- numlist(1, 10, L), findall(Qs, queens(L, [], Qs), All), length(All, 724).
list_library :- numlist(1, 200, L), forall(between(1, 4000, _), (maplist(succ, L, M), reverse(M, R), msort(R, S), sum_list(S, 20300))).
tabled_paths :- forall(between(0, 499, X), aggregate_all(count, path(X, _), 500)).

% The program that the goals of goals.tsv run against.
:- table path/2, left/2, even/1, odd/1, fib/2, same/2, open_ended/2, risky/1.

edge(a, b). edge(b, c). edge(c, a). edge(c, d).
age(ann, 31). age(bob, 25). age(cy, 31). age(dee, 8).
likes(ann, [tea, f(1)], 2.5). likes(bob, "jam", 100000000000000000000). likes(ann, [], -3).
twice. twice.
n(1). n(2). n(3).
shape(X, X, _). shape(f(Y), Y, g). shape([A|B], A, B).
code(a, 1). code(b, 2). code(X, X). code(f(_), 3). code(1, 4). code(1.0, 5). code([], 6). code([_], 7). code(f(a), 8). code(a, 9).

path(X, Y) :- edge(X, Y).
path(X, Y) :- edge(X, Z), path(Z, Y).
left(X, Y) :- left(X, Z), left(Z, Y).
left(X, Y) :- edge(X, Y).
even(0).
even(N) :- odd(M), M < 9, N is M+1.
odd(N) :- even(M), N is M+1.
fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N-1, B is N-2, fib(A, X), fib(B, Y), F is X+Y.
same(X, X).
same(X, Y) :- edge(P, X), same(P, Q), edge(Q, Y).
open_ended(X, f(X, _)).
open_ended(X, Y) :- open_ended(X, Y).
risky(X) :- risky(X).
risky(X) :- n(X), X > 1, throw(big(X)).

first(X) :- n(X), !.
first(9).
cut_in_or(X) :- ( n(X), X > 1, ! ; X = 0 ).
cut_in_or(9).
cut_in_condition(X) :- ( n(X), !, X > 1 -> true ; X = else ).
cut_in_condition(9).
cut_in_then(X) :- n(X), ( X > 1 -> ! ; true ).
cut_in_call(X) :- call((n(X), !)).
cut_in_call(9).
cut_in_not(X) :- n(X), \+ ( !, fail ).
variable_goal(G, X) :- n(X), G.
branch_variable(X, R) :- ( X = 1, Y = a ; X = 2 ), R = Y.
exited_catch(X) :- catch(n(X), _, X = caught), X > 1, throw(late).
retried_catch(X) :- catch(( n(X), X > 1, throw(in(X)) ; X = 0 ), in(Y), X = got(Y)).
counter(N) :- State = count(0), ( n(_), arg(1, State, A), B is A+1, nb_setarg(1, State, B), fail ; arg(1, State, N) ).
nrev([], []).
nrev([H|T], R) :- nrev(T, S), append(S, [H], R).
factorial(N, F) :- ( N =:= 0 -> F = 1 ; M is N-1, factorial(M, G), F is N*G ).
by_length(Order, A, B) :- length(A, M), length(B, N), compare(Order, M, N).
add(X, Y, Z) :- Z is X+Y.
small(X) :- X < 3.
greeting --> [hello], ( who ; [] ).
who --> [world].
sumlist(_, mine).

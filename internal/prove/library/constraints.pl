% Goals that wait for bindings, and the part of clpfd that is not arithmetic.

dif(X, Y) :- X \== Y, ( '$unifiable'(X, Y) -> '$delay'(X-Y, dif(X, Y), true) ; true ).

freeze(X, G) :- ( var(X) -> '$delay'(X, freeze(X, G), true) ; call(G) ).

when(Condition, G) :- ( '$met'(Condition) -> call(G) ; '$delay'(Condition, when(Condition, G), true) ).

'$met'(C) :-
    must_be(nonvar, C),
    (   C = nonvar(X) -> nonvar(X)
    ;   C = ground(X) -> ground(X)
    ;   C = '?='(X, Y) -> ( X == Y ; \+ '$unifiable'(X, Y) )
    ;   C = (A, B) -> '$met'(A), '$met'(B)
    ;   C = (A ; B) -> ( '$met'(A) ; '$met'(B) )
    ;   domain_error(when_condition, C)
    ).

in(X, Domain) :-
    must_be(ground, Domain), '$hull'(Domain, L, H), L =< H,
    (   nonvar(X) -> '$integer'(X), '$within'(Domain, X), !
    ;   L =:= H -> X = L
    ;   '$delay'(X, in(X, Domain), false)
    ).

'$within'(Domain, X) :- ( Domain = A\/B -> ( '$within'(A, X) ; '$within'(B, X) ) ; '$hull'(Domain, L, H), L =< X, X =< H ).

'$hull'(Domain, L, H) :-
    (   integer(Domain) -> L = Domain, H = Domain
    ;   Domain = A\/B -> '$hull'(A, LA, HA), '$hull'(B, LB, HB), L is min(LA, LB), H is max(HA, HB)
    ;   Domain = '..'(From, To), '$limit'(From, L), '$limit'(To, H) -> true
    ;   domain_error(clpfd_domain, Domain)
    ).

'$limit'(inf, L) :- L is -inf.
'$limit'(sup, H) :- H is inf.
'$limit'(N, N) :- integer(N).

ins([], _).
ins([X|Xs], Domain) :- in(X, Domain), ins(Xs, Domain).

all_different([]).
all_different([X|Xs]) :- '$differs'(Xs, X), all_different(Xs).

'$differs'([], _).
'$differs'([Y|Ys], X) :- '#\\='(X, Y), '$differs'(Ys, X).

all_distinct(Xs) :- all_different(Xs).

sum(Xs, Relation, Total) :- '$sum_of'(Xs, 0, Sum), call(Relation, Sum, Total).

'$sum_of'([], Sum, Sum).
'$sum_of'([X|Xs], Sum0, Sum) :- '$sum_of'(Xs, Sum0+X, Sum).

labeling(Options, Xs) :-
    subtract(Options, [leftmost, ff, ffc, up, step, enum, bisect], Others),
    ( Others = [Option|_] -> domain_error(labeling_option, Option) ; label(Xs) ).

label(Xs) :- must_be(list, Xs), '$label'(Xs).

% A variable with no bounds of its own may be fixed by labelling the others.
'$label'([]).
'$label'([X|Xs]) :-
    (   nonvar(X) -> '$integer'(X), '$label'(Xs)
    ;   select(Y, [X|Xs], Rest), var(Y), '$bounds'(Y, L, H) -> between(L, H, Y), '$label'(Rest)
    ;   instantiation_error(X)
    ).

indomain(X) :- '$label'([X]).

'$bounds'(X, L, H) :- '$delayed'(Goals), '$hull'('..'(inf, sup), L0, H0), '$narrowed'(Goals, X, L0, H0, L, H), integer(L), integer(H).

'$narrowed'([], _, L, H, L, H).
'$narrowed'([G|Gs], X, L0, H0, L, H) :-
    (   '$implied'(G, Y, Domain), Y == X
    ->  '$hull'(Domain, From, To), L1 is max(L0, From), H1 is min(H0, To), '$narrowed'(Gs, X, L1, H1, L, H)
    ;   '$narrowed'(Gs, X, L0, H0, L, H)
    ).

'$implied'(in(X, Domain), X, Domain).
'$implied'(G, X, Domain) :-
    G =.. [Relation, A, B],
    memberchk(Relation-Less-More, ['#<'-A-B, '#=<'-A-B, '#>'-B-A, '#>='-B-A]),
    (   ground(More) -> X = Less, H is More, Domain = '..'(inf, H)
    ;   ground(Less), X = More, L is Less, Domain = '..'(L, sup)
    ).

% Dynamic predicates, global variables and random numbers. All last for one proof.

clause(Qualified, Body) :-
    '$unqualified'(Qualified, Head),
    ( '$has_facts'(Head) -> Body = true, call(Head) ; '$matching'(Head, Body, _, _) ).

'$matching'(Head, Body, Reading, I) :-
    '$clauses'(Head, Reading, Last), Last >= 0, '$between'(0, Last, I), '$clause'(Reading, I, (Head :- Body)).

'$unqualified'(Q, T) :- ( nonvar(Q), Q = _:Inner -> '$unqualified'(Inner, T) ; T = Q ).

retract(Qualified) :-
    '$unqualified'(Qualified, Clause), must_be(callable, Clause),
    ( Clause = (Head :- Body) -> true ; Head = Clause, Body = true ),
    '$dynamic'(Head), '$matching'(Head, Body, Reading, I), '$erase'(Head, Reading, I).

retractall(Qualified) :- '$unqualified'(Qualified, Head), ( retract((Head :- _)), fail ; true ).

dynamic(Spec) :-
    must_be(nonvar, Spec),
    (   Spec == [] -> true
    ;   ( Spec = [A|B] ; Spec = (A, B) ) -> dynamic(A), dynamic(B)
    ;   '$unqualified'(Spec, Name/Arity) -> functor(Head, Name, Arity), '$dynamic'(Head)
    ;   type_error(predicate_indicator, Spec)
    ).

current_predicate(Spec) :- '$unqualified'(Spec, Indicator), '$predicates'(All), member(Indicator, All).
current_predicate(Name, Qualified) :-
    '$unqualified'(Qualified, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Name/Arity), functor(Head, Name, Arity).

nb_getval(Key, Value) :- ( '$global'(Key, V) -> Value = V ; '$error'(existence_error(variable, Key)) ).

flag(Key, Old, New) :- ( '$global'(flag(Key), V) -> Old = V ; Old = 0 ), N is New, nb_setval(flag(Key), N).

gensym(Base, Atom) :- flag(gensym(Base), N, N+1), M is N+1, atom_concat(Base, M, Atom).

set_random(Option) :- ( Option = seed(N), integer(N) -> '$seed'(N) ; true ).

random(X) :- X is random_float.
random(L, H, X) :- ( integer(L), integer(H) -> H > L, X is L+random(H-L) ; X is L+(H-L)*random_float ).

random_between(L, H, X) :- '$integer'(L), '$integer'(H), L =< H, X is L+random(H-L+1).

random_member(X, L) :- random_select(X, L, _).

random_select(X, L, Rest) :- must_be(list, L), length(L, N), random_between(1, N, I), nth1(I, L, X, Rest).

random_permutation(L, Shuffled) :- '$random_keys'(L, Pairs), keysort(Pairs, Sorted), pairs_values(Sorted, Shuffled).

'$random_keys'([], []).
'$random_keys'([H|T], [K-H|Pairs]) :- K is random(1 << 30), '$random_keys'(T, Pairs).

randseq(K, N, L) :- K =< N, length(L, K), '$distinct_draws'(L, N, []).

'$distinct_draws'([], _, _).
'$distinct_draws'([X|Xs], N, Taken) :-
    I is 1+random(N), '$nth_free'(Taken, I, X, Now), M is N-1, '$distinct_draws'(Xs, M, Now).

% X is the Ith positive integer outside the ordered set.
'$nth_free'(Taken, I, X, Now) :-
    ( Taken = [H|T], H =< I -> J is I+1, Now = [H|Rest], '$nth_free'(T, J, X, Rest) ; X = I, Now = [I|Taken] ).

randset(K, N, Set) :- randseq(K, N, L), sort(L, Set).

maybe :- maybe(0.5).
maybe(P) :- random_float < P.

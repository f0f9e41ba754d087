% Control, exceptions, all-solutions predicates, lambdas and tabling.
% A goal passed to call/N or findall/3 sees the user's definitions, and none of the $ predicates.

once(G) :- call(G), !.

ignore(G) :- ( call(G) -> true ; true ).

not(G) :- \+ call(G).

forall(C, A) :- \+ ( call(C), \+ call(A) ).

time(G) :- call(G).

call_with_time_limit(_, G) :- call(G), !.

apply(G, Args) :- Call =.. [call, G|Args], call(Call).

repeat :- true.
repeat :- repeat.

catch(G, Catcher, Recovery) :- '$catch'(Catcher, Recovery), call(G), '$uncatch'.

assertion(G) :- ( \+ \+ call(G) -> true ; '$error'(assertion_failed(G)) ).

'$error'(Formal) :- throw(error(Formal, _)).

type_error(Type, X) :- '$error'(type_error(Type, X)).

domain_error(Domain, X) :- '$error'(domain_error(Domain, X)).

instantiation_error(_) :- '$error'(instantiation_error).

must_be(Type, X) :-
    (   is_of_type(Type, X) -> true
    ;   var(X) -> instantiation_error(X)
    ;   Type == list, '$partial_list'(X) -> instantiation_error(X)
    ;   memberchk(Type, [nonneg, positive_integer]), \+ integer(X) -> type_error(integer, X)
    ;   type_error(Type, X)
    ).

is_of_type(any, _).
is_of_type(integer, X) :- integer(X).
is_of_type(nonneg, X) :- integer(X), X >= 0.
is_of_type(positive_integer, X) :- integer(X), X > 0.
is_of_type(number, X) :- number(X).
is_of_type(float, X) :- float(X).
is_of_type(atom, X) :- atom(X).
is_of_type(atomic, X) :- atomic(X).
is_of_type(string, X) :- string(X).
is_of_type(callable, X) :- callable(X).
is_of_type(compound, X) :- compound(X).
is_of_type(var, X) :- var(X).
is_of_type(nonvar, X) :- nonvar(X).
is_of_type(ground, X) :- ground(X).
is_of_type(boolean, X) :- ( X == true -> true ; X == false ).
is_of_type(list, X) :- is_list(X).
is_of_type(list(Type), X) :- is_list(X), \+ ( member(Y, X), \+ is_of_type(Type, Y) ).
is_of_type(oneof(L), X) :- nonvar(X), memberchk(X, L).
is_of_type(between(L, H), X) :- number(X), X >= L, X =< H.

'$partial_list'(L) :- ( var(L) -> true ; L = [_|T], '$partial_list'(T) ).

between(L, H, X) :-
    '$integer'(L),
    ( ( H == inf ; H == infinite ) -> true ; '$integer'(H) ),
    ( var(X) -> L =< H, '$between'(L, H, X) ; '$integer'(X), X >= L, X =< H ).

'$integer'(X) :- ( integer(X) -> true ; must_be(integer, X) ).

'$between'(L, H, X) :- ( L == H -> X = L ; X = L ; M is L+1, '$between'(M, H, X) ).

plus(X, Y, Z) :- ( var(Z) -> Z is X+Y ; var(Y) -> Y is Z-X ; X is Z-Y ).

abs(X, Y) :- Y is abs(X).

round(X, Y) :- Y is round(X).

floor(X, Y) :- Y is floor(X).

sqrt(X, Y) :- Y is sqrt(X).

divmod(X, Y, Q, R) :- Q is X div Y, R is X mod Y.

'$length'([], N, N).
'$length'([_|T], N0, N) :- N1 is N0+1, '$length'(T, N1, N).

'$arg'(I, T, A, Arity) :- '$between'(1, Arity, I), arg(I, T, A).

'\\=@='(X, Y) :- \+ X =@= Y.

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Vs), General = Specific, term_variables(Vs, Ws), Vs == Ws ).

compound_name_arguments(T, Name, Args) :- ( var(T) -> true ; must_be(compound, T) ), T =.. [Name|Args].

compound_name_arity(T, Name, Arity) :- ( var(T) -> true ; must_be(compound, T) ), functor(T, Name, Arity).

numbervars(T) :- numbervars(T, 0, _).
numbervars(T, From, To) :- term_variables(T, Vs), '$number_vars'(Vs, From, To).

'$number_vars'([], N, N).
'$number_vars'(['$VAR'(I)|Vs], I, N) :- J is I+1, '$number_vars'(Vs, J, N).

sub_term(T, T).
sub_term(S, T) :- compound(T), arg(_, T, A), sub_term(S, A).

findall(T, G, L) :- findall(T, G, L, []).
findall(T, G, L, Tail) :- '$bag'(B), ( call(G), '$collect'(B, T), fail ; '$collected'(B, L, Tail) ).

bagof(T, Quantified, L) :-
    '$quantified'(Quantified, G, T, Bound),
    '$free_variables'(G, Bound, Free),
    (   Free == []
    ->  findall(T, G, L), L \== []
    ;   findall(Free-T, G, Pairs), '$share_witnesses'(Pairs, _), keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups), member(Free-L, Groups)
    ).

'$quantified'(Q, G, Bound0, Bound) :-
    (   nonvar(Q), Q = V^Inner -> '$quantified'(Inner, G, V-Bound0, Bound)
    ;   nonvar(Q), Q = _:Inner -> '$quantified'(Inner, G, Bound0, Bound)
    ;   G = Q, Bound = Bound0
    ).

'$free_variables'(T, Bound, Free) :- term_variables(Bound, Vs), term_variables(Vs-T, All), append(Vs, Free, All).

% Witnesses that are variants become equal, since the nth variable of each is the same.
'$share_witnesses'([], _).
'$share_witnesses'([W-_|Pairs], Shared) :- term_variables(W, Vs), append(Vs, _, Shared), '$share_witnesses'(Pairs, Shared).

setof(T, G, Set) :- bagof(T, G, L), sort(L, Set).

aggregate_all(Spec, G, Result) :- '$template'(Spec, T), findall(T, G, L), '$aggregate'(Spec, L, Result).

aggregate(Spec, G, Result) :- '$template'(Spec, T), bagof(T, G, L), '$aggregate'(Spec, L, Result).

'$template'(Spec, T) :-
    must_be(callable, Spec),
    (   Spec == count -> T = 1
    ;   memberchk(Spec, [count(T), sum(T), max(T), min(T), bag(T), set(T)]) -> true
    ;   memberchk(Spec, [max(X, W), min(X, W)]) -> T = X-W
    ;   type_error(aggregate_template, Spec)
    ).

'$aggregate'(count, L, N) :- length(L, N).
'$aggregate'(count(_), L, N) :- length(L, N).
'$aggregate'(sum(_), L, N) :- sum_list(L, N).
'$aggregate'(bag(_), L, L).
'$aggregate'(set(_), L, Set) :- sort(L, Set).
'$aggregate'(max(_), L, X) :- '$evaluated'(L, Ns), max_list(Ns, X).
'$aggregate'(min(_), L, X) :- '$evaluated'(L, Ns), min_list(Ns, X).
'$aggregate'(max(_, _), L, max(X, W)) :- '$best'(@>=, L, X-W).
'$aggregate'(min(_, _), L, min(X, W)) :- '$best'(@=<, L, X-W).

'$evaluated'([], []).
'$evaluated'([E|Es], [N|Ns]) :- N is E, '$evaluated'(Es, Ns).

'$best'(Order, Pairs, Best) :-
    pairs_keys_values(Pairs, Keys, Values),
    '$evaluated'(Keys, Ns), pairs_keys_values(Keyed, Ns, Values),
    sort(1, Order, Keyed, [Best|_]).

limit(N, G) :- N > 0, Count = count(0), call(G), arg(1, Count, I), J is I+1, nb_setarg(1, Count, J), ( J =:= N -> ! ; true ).

'>>'(Ps, B) :- '$lambda'(Ps, B, []).
'>>'(Ps, B, A1) :- '$lambda'(Ps, B, [A1]).
'>>'(Ps, B, A1, A2) :- '$lambda'(Ps, B, [A1, A2]).
'>>'(Ps, B, A1, A2, A3) :- '$lambda'(Ps, B, [A1, A2, A3]).
'>>'(Ps, B, A1, A2, A3, A4) :- '$lambda'(Ps, B, [A1, A2, A3, A4]).
'>>'(Ps, B, A1, A2, A3, A4, A5) :- '$lambda'(Ps, B, [A1, A2, A3, A4, A5]).
'>>'(Ps, B, A1, A2, A3, A4, A5, A6) :- '$lambda'(Ps, B, [A1, A2, A3, A4, A5, A6]).

'$lambda'(Params0, Body0, Args) :-
    copy_term(Params0-Body0, Params1-Body),
    ( nonvar(Params0), Params0 = Free/_ -> Params1 = Free/Params ; Params = Params1 ),
    must_be(list, Params),
    '$bind_parameters'(Params, Args, Rest),
    apply(Body, Rest).

'$bind_parameters'([], Args, Args).
'$bind_parameters'([P|Ps], Args0, Rest) :-
    ( Args0 = [A|Args] -> P = A, '$bind_parameters'(Ps, Args, Rest) ; domain_error(lambda_parameters, [P|Ps]) ).

% The catch is spelled out because its goal and its recovery are private.
'$tabled'(G) :- '$table'(G, T, MustRun), ( MustRun == true -> '$fill'(T, G, Ball), '$rethrow'(Ball) ; true ), '$answers'(T, 0, G).

'$fill'(T, G, Ball) :- '$catch'(Ball, true), '$rounds'(T, G), !.

'$rethrow'(Ball) :- ( var(Ball) -> true ; '$abandon', throw(Ball) ).

'$rounds'(T, G) :-
    '$round'(T),
    ( '$untabled'(G), '$add_last_answer'(T, G) -> true ; true ),
    ( '$settled' -> true ; '$rounds'(T, G) ).

'$answers'(T, I, G) :- '$answer'(T, I, A, Last), ( Last == true -> G = A ; G = A ; J is I+1, '$answers'(T, J, G) ).

% Lists, pairs, ordered sets, associations and their higher-order predicates.

append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
append(Lists, L) :- must_be(list, Lists), '$append'(Lists, L).

'$append'([], []).
'$append'([L|Ls], All) :- append(L, Rest, All), '$append'(Ls, Rest).

prefix(Part, Whole) :- append(Part, _, Whole).

member(X, [H|T]) :- '$member'(T, H, X).

'$member'(_, X, X).
'$member'([H|T], _, X) :- '$member'(T, H, X).

memberchk(X, L) :- ( L = [H|T] -> ( X = H -> true ; memberchk(X, T) ) ; L \== [], type_error(list, L) ).

reverse(L, R) :- '$reverse'(L, R, [], R).

% The second argument bounds the search when only the result is known.
'$reverse'([], [], R, R).
'$reverse'([H|T], [_|Bound], Acc, R) :- '$reverse'(T, Bound, [H|Acc], R).

nth0(I, L, X) :- '$nth'(0, I, L, X, _).
nth0(I, L, X, Rest) :- '$nth'(0, I, L, X, Rest).

nth1(I, L, X) :- '$nth'(1, I, L, X, _).
nth1(I, L, X, Rest) :- '$nth'(1, I, L, X, Rest).

'$nth'(Base, I, L, X, Rest) :-
    (   var(I) -> '$each_nth'(L, Base, I, X, Rest)
    ;   '$integer'(I), Skip is I-Base, Skip >= 0, '$skip_to'(Skip, L, X, Rest)
    ).

'$each_nth'([X|T], I, I, X, T).
'$each_nth'([H|T], At, I, X, [H|R]) :- Next is At+1, '$each_nth'(T, Next, I, X, R).

'$skip_to'(N, [H|T], X, Rest) :- ( N =:= 0 -> X = H, Rest = T ; M is N-1, Rest = [H|R], '$skip_to'(M, T, X, R) ).

last([H|T], X) :- '$last'(T, H, X).

'$last'([], X, X).
'$last'([H|T], _, X) :- '$last'(T, H, X).

nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|T]) :- nextto(X, Y, T).

select(X, [X|T], T).
select(X, [H|T], [H|R]) :- select(X, T, R).
select(X, [X|T], Y, [Y|T]).
select(X, [H|T], Y, [H|R]) :- select(X, T, Y, R).

selectchk(X, L, R) :- select(X, L, R0), !, R = R0.
selectchk(X, L, Y, R) :- select(X, L, Y, R), !.

permutation(Xs, Ys) :- same_length(Xs, Ys), '$permutation'(Xs, Ys).

'$permutation'([], []).
'$permutation'([X|Xs], [H|T]) :- select(H, [X|Xs], Rest), '$permutation'(Rest, T).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

proper_length(L, N) :- is_list(L), length(L, N).

flatten(L, Flat) :- '$flatten'(L, F, []), Flat = F.

'$flatten'(X, F, Tail) :-
    (   var(X) -> F = [X|Tail]
    ;   X = [H|T] -> '$flatten'(H, F, Mid), '$flatten'(T, Mid, Tail)
    ;   X == [] -> F = Tail
    ;   F = [X|Tail]
    ).

delete([], _, []).
delete([H|T], X, R) :- ( H \= X -> R = [H|Rest] ; R = Rest ), delete(T, X, Rest).

subtract(L, _, _) :- var(L), instantiation_error(L).
subtract([], _, []).
subtract([H|T], L, R) :- ( memberchk(H, L) -> R = Rest ; R = [H|Rest] ), subtract(T, L, Rest).

intersection(L, _, _) :- var(L), instantiation_error(L).
intersection([], _, []).
intersection([H|T], L, R) :- ( memberchk(H, L) -> R = [H|Rest] ; R = Rest ), intersection(T, L, Rest).

union(Xs, Ys, Zs) :- subtract(Xs, Ys, New), append(New, Ys, Zs).

subset(L, _) :- var(L), instantiation_error(L).
subset([], _).
subset([H|T], L) :- memberchk(H, L), subset(T, L).

is_set(L) :- is_list(L), sort(L, Set), same_length(L, Set).

list_to_set(L, Set) :-
    must_be(list, L), '$numbered'(L, 0, Pairs), sort(1, @<, Pairs, Firsts), sort(2, @<, Firsts, Ordered), pairs_keys(Ordered, Set).

'$numbered'([], _, []).
'$numbered'([H|T], I, [H-I|Pairs]) :- J is I+1, '$numbered'(T, J, Pairs).

numlist(L, H, List) :- '$integer'(L), '$integer'(H), L =< H, '$numlist'(L, H, List).

'$numlist'(L, H, [L|T]) :- ( L =:= H -> T = [] ; M is L+1, '$numlist'(M, H, T) ).

sum_list(L, Sum) :- '$sum'(L, 0, Sum).

sumlist(L, Sum) :- '$sum'(L, 0, Sum).

'$sum'([], S, S).
'$sum'([H|T], S0, S) :- S1 is S0+H, '$sum'(T, S1, S).

max_list([H|T], Max) :- '$max'(T, H, Max).

'$max'([], M, M).
'$max'([H|T], M0, M) :- M1 is max(M0, H), '$max'(T, M1, M).

min_list([H|T], Min) :- '$min'(T, H, Min).

'$min'([], M, M).
'$min'([H|T], M0, M) :- M1 is min(M0, H), '$min'(T, M1, M).

max_member(Max, L) :- sort(0, @>=, L, [Max|_]).

min_member(Min, L) :- sort(0, @=<, L, [Min|_]).

clumped([], []).
clumped([H|T], [H-N|Counts]) :- '$run'(T, H, 1, N, Rest), clumped(Rest, Counts).

'$run'(L, X, N0, N, Rest) :- ( L = [H|T], H == X -> N1 is N0+1, '$run'(T, X, N1, N, Rest) ; N = N0, Rest = L ).

predsort(P, L, Sorted) :-
    length(L, N),
    (   N < 2 -> Sorted = L
    ;   Half is N//2, length(Left, Half), append(Left, Right, L),
        predsort(P, Left, Xs), predsort(P, Right, Ys), '$merge'(Xs, Ys, P, Merged), !, Sorted = Merged
    ).

'$merge'([], Ys, _, Ys) :- !.
'$merge'(Xs, [], _, Xs) :- !.
'$merge'([X|Xs], [Y|Ys], P, Zs) :-
    call(P, Order, X, Y), !,
    (   Order = (<) -> Zs = [X|Rest], '$merge'(Xs, [Y|Ys], P, Rest)
    ;   Order = (>) -> Zs = [Y|Rest], '$merge'([X|Xs], Ys, P, Rest)
    ;   Order = (=), '$merge'([X|Xs], Ys, P, Zs)
    ).

maplist(G, As) :- '$map'(As, G).
maplist(G, As, Bs) :- '$map'(As, Bs, G).
maplist(G, As, Bs, Cs) :- '$map'(As, Bs, Cs, G).
maplist(G, As, Bs, Cs, Ds) :- '$map'(As, Bs, Cs, Ds, G).

'$map'([], _).
'$map'([A|As], G) :- call(G, A), '$map'(As, G).
'$map'([], [], _).
'$map'([A|As], [B|Bs], G) :- call(G, A, B), '$map'(As, Bs, G).
'$map'([], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], G) :- call(G, A, B, C), '$map'(As, Bs, Cs, G).
'$map'([], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], G) :- call(G, A, B, C, D), '$map'(As, Bs, Cs, Ds, G).

convlist(G, As, Bs) :- '$convert'(As, G, Bs).

'$convert'([], _, []).
'$convert'([A|As], G, Bs) :- ( call(G, A, B) -> Bs = [B|Rest] ; Bs = Rest ), '$convert'(As, G, Rest).

include(G, L, In) :- '$partition'(L, G, In, _).

exclude(G, L, Out) :- '$partition'(L, G, _, Out).

partition(G, L, In, Out) :- '$partition'(L, G, In, Out).
partition(G, L, Less, Equal, Greater) :- '$partition'(L, G, Less, Equal, Greater).

'$partition'([], _, [], []).
'$partition'([H|T], G, In, Out) :- ( call(G, H) -> In = [H|I], Out = O ; In = I, Out = [H|O] ), '$partition'(T, G, I, O).
'$partition'([], _, [], [], []).
'$partition'([H|T], G, Less, Equal, Greater) :-
    call(G, H, Order),
    memberchk(Order-Less-Equal-Greater0, [(<)-[H|L]-E-R, (=)-L-[H|E]-R, (>)-L-E-[H|R]]),
    Greater = Greater0, '$partition'(T, G, L, E, R).

foldl(G, As, V0, V) :- '$fold'(As, G, V0, V).
foldl(G, As, Bs, V0, V) :- '$fold'(As, Bs, G, V0, V).
foldl(G, As, Bs, Cs, V0, V) :- '$fold'(As, Bs, Cs, G, V0, V).

'$fold'([], _, V, V).
'$fold'([A|As], G, V0, V) :- call(G, A, V0, V1), '$fold'(As, G, V1, V).
'$fold'([], [], _, V, V).
'$fold'([A|As], [B|Bs], G, V0, V) :- call(G, A, B, V0, V1), '$fold'(As, Bs, G, V1, V).
'$fold'([], [], [], _, V, V).
'$fold'([A|As], [B|Bs], [C|Cs], G, V0, V) :- call(G, A, B, C, V0, V1), '$fold'(As, Bs, Cs, G, V1, V).

scanl(G, As, V0, [V0|Vs]) :- '$scan'(As, G, V0, Vs).

'$scan'([], _, _, []).
'$scan'([A|As], G, V0, [V|Vs]) :- call(G, A, V0, V), '$scan'(As, G, V, Vs).

pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).

pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).

pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

transpose_pairs(Pairs, Sorted) :- pairs_keys_values(Pairs, Ks, Vs), pairs_keys_values(Flipped, Vs, Ks), keysort(Flipped, Sorted).

map_list_to_pairs(G, L, Pairs) :- maplist(G, L, Keys), pairs_keys_values(Pairs, Keys, L).

group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :- '$same_key'(Pairs, K, Vs, Rest), group_pairs_by_key(Rest, Groups).

'$same_key'(Pairs, K, Vs, Rest) :-
    ( Pairs = [K1-V|T], K1 == K -> Vs = [V|More], '$same_key'(T, K, More, Rest) ; Vs = [], Rest = Pairs ).

list_to_ord_set(L, Set) :- sort(L, Set).

is_ordset(L) :- is_list(L), sort(L, Set), Set == L.

ord_empty([]).

ord_memberchk(X, [H|T]) :- ( X == H -> true ; X @> H, ord_memberchk(X, T) ).

ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).
ord_union(Xs, Ys, Union) :- append(Xs, Ys, All), sort(All, Union).

ord_add_element(Set, X, New) :- sort([X|Set], New).

ord_del_element(Set, X, New) :- ord_subtract(Set, [X], New).

ord_subtract(Xs, Ys, Only) :- '$ord_split'(Xs, Ys, _, Only).

ord_intersection(Xs, Ys, Both) :- '$ord_split'(Xs, Ys, Both, _).

ord_subset(Xs, Ys) :- '$ord_split'(Xs, Ys, _, []).

ord_disjoint(Xs, Ys) :- '$ord_split'(Xs, Ys, [], _).

ord_intersect(Xs, Ys) :- \+ ord_disjoint(Xs, Ys).

ord_symdiff(Xs, Ys, Diff) :- ord_subtract(Xs, Ys, Left), ord_subtract(Ys, Xs, Right), ord_union(Left, Right, Diff).

'$ord_split'([], _, [], []).
'$ord_split'([X|Xs], Set, Both, Only) :-
    (   Set = [Y|Ys], Y @< X -> '$ord_split'([X|Xs], Ys, Both, Only)
    ;   Set = [Y|Ys], Y == X -> Both = [X|Rest], '$ord_split'(Xs, Ys, Rest, Only)
    ;   Only = [X|Rest], '$ord_split'(Xs, Set, Both, Rest)
    ).

transpose([], []).
transpose([Row|Rows], Columns) :- '$columns'(Row, [Row|Rows], Columns).

'$columns'([], Rows, []) :- \+ member([_|_], Rows).
'$columns'([_|N], Rows, [Column|Columns]) :- '$firsts'(Rows, Column, Rests), '$columns'(N, Rests, Columns).

'$firsts'([], [], []).
'$firsts'([[H|T]|Rows], [H|Hs], [T|Ts]) :- '$firsts'(Rows, Hs, Ts).

% An association is an AA tree: nil, or t(Key, Value, Level, Left, Right).
empty_assoc(nil).

get_assoc(K, t(Key, Value, _, L, R), V) :- ( K == Key -> V = Value ; K @< Key -> get_assoc(K, L, V) ; get_assoc(K, R, V) ).

put_assoc(K, Tree, V, New) :-
    (   Tree = t(Key, Value, N, L, R)
    ->  (   K == Key -> New = t(K, V, N, L, R)
        ;   K @< Key -> put_assoc(K, L, V, L1), '$balanced'(t(Key, Value, N, L1, R), New)
        ;   put_assoc(K, R, V, R1), '$balanced'(t(Key, Value, N, L, R1), New)
        )
    ;   Tree == nil, New = t(K, V, 1, nil, nil)
    ).

'$balanced'(Tree, Balanced) :-
    ( Tree = t(K, V, N, t(J, U, N, A, B), C) -> Skewed = t(J, U, N, A, t(K, V, N, B, C)) ; Skewed = Tree ),
    (   Skewed = t(K1, V1, M, X, t(K2, V2, M, Y, Z)), Z = t(_, _, M, _, _)
    ->  Up is M+1, Balanced = t(K2, V2, Up, t(K1, V1, M, X, Y), Z)
    ;   Balanced = Skewed
    ).

list_to_assoc(Pairs, Tree) :- '$put_all'(Pairs, nil, Tree).

'$put_all'([], Tree, Tree).
'$put_all'([K-V|Pairs], Tree0, Tree) :- put_assoc(K, Tree0, V, Tree1), '$put_all'(Pairs, Tree1, Tree).

assoc_to_list(Tree, Pairs) :- '$in_order'(Tree, Pairs, []).

'$in_order'(nil, Pairs, Pairs).
'$in_order'(t(K, V, _, L, R), Pairs, Tail) :- '$in_order'(L, Pairs, [K-V|Mid]), '$in_order'(R, Mid, Tail).

assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).

assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).

% The stock primitives. Each takes its first argument, which is ground, to its
% second, and fails on a term of the wrong shape. A pair A-B is also a stack with
% A on top. They call only built-ins that no file can redefine, and each other.
%
% offered/1 lists them in the order that breaks ties, the most general first.
% lifted/1 lists those that are also applied to each item of a list.

offered([first, rest, last_item, all_but_last, reversed, item_count, total, largest, smallest,
    sorted, sorted_descending, distinct_items, flattened, product, evens, odds, alternate_items, stuttered, running_totals,
    uppercased, lowercased, capitalised, chars, unchars, as_string, words, unwords, initial,
    successor, pred, double, half, triple, square, times10, negated, upto, digits, undigits, arguments,
    uncons, unsnoc, cons, snoc, appended, left, right, swap, twin, singleton,
    added, subtracted, multiplied, zipped, item_at, taken, dropped, removed,
    call1, call1_0, call1_1, return1, pop, pop2, push, upcase, mkloc, sum12, times, dec,
    incaccum, popinc, minaccum, maxaccum, sumaccum, prdaccum]).
lifted([first, rest, last_item, reversed, item_count, total, largest, smallest, sorted,
    uppercased, lowercased, capitalised, initial, successor, pred, double, half, triple, square, times10, negated,
    left, right, swap, singleton, added, multiplied]).
% These match one given letter, so a program that uses them holds part of its example.
literal([a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z]).
% These do less than others above, and are used only by a task that names them.
narrow([eq, head, tail, unit, empty]).

% Lists

first([X|_], X).
rest([_|Xs], Xs).
last_item(Xs, X) :- unsnoc(Xs, X-_).
all_but_last(Xs, Ys) :- unsnoc(Xs, _-Ys).
reversed(Xs, Ys) :- reversed_onto(Xs, [], Ys).
item_count(Xs, N) :- is_list(Xs), length(Xs, Length), N = Length.
total([], 0).
total([X|Xs], N) :- number(X), total(Xs, Rest), N is X + Rest.
product([], 1).
product([X|Xs], N) :- number(X), product(Xs, Rest), N is X * Rest.
largest([X|Xs], Y) :- number(X), sorted_descending([X|Xs], [Y|_]).
smallest([X|Xs], Y) :- number(X), sorted([X|Xs], [Y|_]).
sorted(Xs, Ys) :- is_list(Xs), msort(Xs, Sorted), Ys = Sorted.
sorted_descending(Xs, Ys) :- sorted(Xs, Sorted), reversed(Sorted, Ys).
distinct_items([], []).
distinct_items([X|Xs], [X|Ys]) :- removed(Xs-X, Others), distinct_items(Others, Ys).
flattened([], []).
flattened([X|Xs], Ys) :- flattened(Xs, Rest), ( is_list(X) -> flattened(X, Flat) ; Flat = [X] ), appended(Flat-Rest, Ys).
evens(Xs, Ys) :- with_parity(Xs, 0, Ys).
odds(Xs, Ys) :- with_parity(Xs, 1, Ys).
alternate_items([], []).
alternate_items([X], [X]).
alternate_items([X, _|Xs], [X|Ys]) :- alternate_items(Xs, Ys).
stuttered([], []).
stuttered([X|Xs], [X, X|Ys]) :- stuttered(Xs, Ys).
running_totals(Xs, Ys) :- totals_from(Xs, 0, Ys).
arguments(Term, Xs) :- compound(Term), Term \= [_|_], Term \= _-_, Term =.. [_|Args], Xs = Args.

totals_from([], _, []).
totals_from([X|Xs], Sum, [Y|Ys]) :- added(Sum-X, Y), totals_from(Xs, Y, Ys).
reversed_onto([], Ys, Ys).
reversed_onto([X|Xs], Acc, Ys) :- reversed_onto(Xs, [X|Acc], Ys).
with_parity([], _, []).
with_parity([X|Xs], Parity, Ys) :- integer(X), ( X mod 2 =:= Parity -> Ys = [X|Zs] ; Ys = Zs ), with_parity(Xs, Parity, Zs).

% Text: an atom or a string, whose kind is kept

uppercased(X, Y) :- is_text(X), upcase_atom(X, A), text_like(X, A, Y).
lowercased(X, Y) :- is_text(X), downcase_atom(X, A), text_like(X, A, Y).
capitalised([X|Xs], [Y|Xs]) :- capitalised(X, Y).
capitalised(X, Y) :- chars(X, [C|Cs]), upcase_atom(C, U), atom_chars(A, [U|Cs]), text_like(X, A, Y).
chars(X, Cs) :- is_text(X), atom_chars(X, Chars), Cs = Chars.
unchars([X|Xs], Y) :- all_text([X|Xs]), atomic_list_concat([X|Xs], A), Y = A.
as_string(X, Y) :- is_text(X), atom_string(X, S), Y = S.
words(X, Ys) :- is_text(X), atomic_list_concat([A, B|As], ' ', X), removed([A, B|As]-'', Words), texts_like(Words, X, Ys).
unwords([X, Z|Xs], Y) :- all_text([X, Z|Xs]), atomic_list_concat([X, Z|Xs], ' ', A), text_like(X, A, Y).
initial(X, Y) :- chars(X, [C, _|_]), text_like(X, C, Y).

texts_like([], _, []).
texts_like([A|As], Model, [Y|Ys]) :- text_like(Model, A, Y), texts_like(As, Model, Ys).
is_text(X) :- ( atom(X) -> X \== [] ; string(X) ).
is_letter(X) :- atom(X), atom_length(X, 1), upcase_atom(X, U), downcase_atom(X, L), U \== L.
all_text([]).
all_text([X|Xs]) :- is_text(X), all_text(Xs).
text_like(Model, A, Y) :- ( string(Model) -> atom_string(A, Text) ; Text = A ), Y = Text.

% Numbers

successor(X, Y) :- number(X), Y is X + 1.
pred(X, Y) :- number(X), Y is X - 1.
double(X, Y) :- number(X), Y is X * 2.
half(X, Y) :- integer(X), Y is X // 2.
triple(X, Y) :- number(X), Y is X * 3.
square(X, Y) :- number(X), Y is X * X.
times10(X, Y) :- number(X), Y is X * 10.
negated(X, Y) :- number(X), Y is -X.
upto(N, Xs) :- is_nat(N), counted_onto(N, [], Xs).
digits(N, Ds) :- is_nat(N), digits_onto(N, [], Ds).
undigits([D|Ds], N) :- digits_after([D|Ds], 0, N).

digits_after([], N, N).
digits_after([D|Ds], Acc, N) :- is_nat(D), D < 10, M is 10 * Acc + D, digits_after(Ds, M, N).
is_nat(N) :- integer(N), N >= 0.
counted_onto(N, Acc, Xs) :- ( N =:= 0 -> Xs = Acc ; M is N - 1, counted_onto(M, [N|Acc], Xs) ).
digits_onto(N, Acc, Ds) :- ( N < 10 -> Ds = [N|Acc] ; M is N // 10, D is N mod 10, digits_onto(M, [D|Acc], Ds) ).

% Pairs

uncons([X|Xs], X-Xs).
unsnoc([X], X-[]).
unsnoc([X, Y|Xs], Last-[X|Ys]) :- unsnoc([Y|Xs], Last-Ys).
cons(X-Xs, [X|Xs]) :- is_list(Xs).
snoc(X-Xs, Ys) :- appended(Xs-[X], Ys).
appended(Xs-Ys, Zs) :- is_list(Ys), reversed(Xs, Backwards), reversed_onto(Backwards, Ys, Zs).
left(X-_, X).
right(_-Y, Y).
swap(X-Y, Y-X).
twin(X, X-X) :- X \= _-_.
singleton(X, [X]) :- X \= _-_.
added(X-Y, Z) :- number(X), number(Y), Z is X + Y.
subtracted(X-Y, Z) :- number(X), number(Y), Z is X - Y.
multiplied(X-Y, Z) :- number(X), number(Y), Z is X * Y.
zipped([]-[], []).
zipped([X|Xs]-[Y|Ys], [X-Y|Zs]) :- zipped(Xs-Ys, Zs).
item_at([X|Xs]-N, Y) :- integer(N), M is N - 1, dropped([X|Xs]-M, [Y|_]).
taken(Xs-N, Ys) :- split_after(N, Xs, Ys, _).
dropped(Xs-N, Ys) :- split_after(N, Xs, _, Ys).
removed([]-_, []).
removed([X|Xs]-Y, Zs) :- ( X == Y -> Zs = Rest ; Zs = [X|Rest] ), removed(Xs-Y, Rest).

split_after(0, Xs, [], Xs) :- is_list(Xs).
split_after(N, [X|Xs], [X|Front], Back) :- integer(N), N > 0, M is N - 1, split_after(M, Xs, Front, Back).

% DeepLog's accumulators. A call pushes an empty accumulator, and a return drops what is used up.

call1(S, []-S) :- S \= []-_.
call1_0(S, 0-S) :- S \= _-_.
call1_1(S, 1-S) :- S \= _-_.
return1(Y-E, Y) :- is_identity(E).
return1(Y-(E-R), Y-R) :- is_identity(E).
pop(Acc-[X|Xs], X-(Acc-Xs)) :- is_list(Acc).
pop2(S-[X|Xs], X-(S-Xs)) :- is_list(X).
push(X-(Acc-Xs), [X|Acc]-Xs) :- atomic(X), X \== [], is_list(Acc), is_list(Xs).
upcase(X-R, Y-R) :- is_letter(X), uppercased(X, Y).
mkloc(X-R, Y-R) :- is_letter(X), lowercased(X, Y).
sum12(X-(Y-R), Z-R) :- added(X-Y, Z).
times(X-Y, Z-Y) :- multiplied(X-Y, Z).
dec(X-Y, X-Z) :- integer(Y), Y > 0, Z is Y - 1.
incaccum(N-Xs, M-Xs) :- is_list(Xs), successor(N, M).
popinc(N-[_|Xs], M-Xs) :- successor(N, M).
minaccum(N-[X|Xs], M-Xs) :- number(N), number(X), M is min(N, X).
maxaccum(N-[X|Xs], M-Xs) :- number(N), number(X), M is max(N, X).
sumaccum(N-[X|Xs], M-Xs) :- added(N-X, M).
prdaccum(N-[X|Xs], M-Xs) :- multiplied(N-X, M).
prdaccum(N-([X|Xs]-R), M-(Xs-R)) :- multiplied(N-X, M).

is_identity([]).
is_identity(0).
is_identity(1).

% DeepLog's primitives for lists of names, which it keeps apart from letters and numbers

eq(X, X).
head([X|_], X) :- is_name(X).
tail([X|Xs], Xs) :- is_name(X).
unit([X], [X]) :- is_name(X).
empty([], []).

is_name(X) :- atom(X), \+ is_letter(X).

% Letters

a([a|Xs], Xs).
b([b|Xs], Xs).
c([c|Xs], Xs).
d([d|Xs], Xs).
e([e|Xs], Xs).
f([f|Xs], Xs).
g([g|Xs], Xs).
h([h|Xs], Xs).
i([i|Xs], Xs).
j([j|Xs], Xs).
k([k|Xs], Xs).
l([l|Xs], Xs).
m([m|Xs], Xs).
n([n|Xs], Xs).
o([o|Xs], Xs).
p([p|Xs], Xs).
q([q|Xs], Xs).
r([r|Xs], Xs).
s([s|Xs], Xs).
t([t|Xs], Xs).
u([u|Xs], Xs).
v([v|Xs], Xs).
w([w|Xs], Xs).
x([x|Xs], Xs).
y([y|Xs], Xs).
z([z|Xs], Xs).

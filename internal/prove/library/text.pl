% Atoms, strings and grammar rules.

atom_number(A, N) :-
    (   var(A) -> must_be(number, N), '$join'([N], '', atom, A)
    ;   ( atom(A) ; string(A) ) -> '$number'(A, N)
    ;   type_error(atom, A)
    ).

number_string(N, S) :- ( var(S) -> atom_string(N, S) ; '$number'(S, N) ).

atom_concat(A, B, C) :- '$concat'(atom, A, B, C).

string_concat(A, B, C) :- '$concat'(string, A, B, C).

'$concat'(Form, A, B, C) :-
    (   nonvar(A), nonvar(B) -> '$join'([A, B], '', Form, C)
    ;   nonvar(B) -> '$sub'(Form, C, N, _, 0, B), '$sub'(Form, C, 0, N, _, A)
    ;   '$sub'(Form, C, 0, N, _, A), '$sub'(Form, C, N, _, 0, B)
    ).

sub_atom(Text, Before, Length, After, Part) :- '$sub'(atom, Text, Before, Length, After, Part).

sub_string(Text, Before, Length, After, Part) :- '$sub'(string, Text, Before, Length, After, Part).

'$sub'(Form, Text, Before, Length, After, Part) :-
    integer(Before), integer(Length), atomic(Text), var(After), !,
    '$substring'(Text, Before, Length, Form, Part),
    string_length(Text, N), After is N-Before-Length.
'$sub'(Form, Text, Before, Length, After, Part) :-
    string_length(Text, N),
    ( var(Part) -> true ; string_length(Part, Length) ),
    (   nonvar(Before) -> '$integer'(Before)
    ;   nonvar(Length), nonvar(After) -> Before is N-Length-After
    ;   nonvar(Part) -> '$positions'(Text, Part, Starts), member(Before, Starts)
    ;   '$between'(0, N, Before)
    ),
    Left is N-Before,
    ( nonvar(Length) -> true ; nonvar(After) -> Length is Left-After ; between(0, Left, Length) ),
    After is Left-Length,
    '$substring'(Text, Before, Length, Form, Part).

atomic_list_concat(Items, Atom) :- '$join'(Items, '', atom, Atom).
atomic_list_concat(Items, Separator, Atom) :-
    (   ground(Items) -> '$join'(Items, Separator, atom, Atom)
    ;   nonvar(Atom), Separator == '' -> domain_error(non_empty_atom, Separator)
    ;   '$split'(Atom, Separator, Items)
    ).

concat_atom(Items, Atom) :- atomic_list_concat(Items, Atom).
concat_atom(Items, Separator, Atom) :- atomic_list_concat(Items, Separator, Atom).

atomics_to_string(Items, String) :- '$join'(Items, '', string, String).

string_code(I, Text, Code) :- must_be(nonneg, I), Before is I-1, '$substring'(Text, Before, 1, string, S), string_codes(S, [Code]).

normalize_space(Sink, Text) :-
    split_string(Text, " \t\r\n", " \t\r\n", Words), '$join'(Words, ' ', string, S), format(Sink, "~w", [S]).

term_to_atom(T, A) :- ( var(A) -> format(atom(A), "~q", [T]) ; '$parse'(A, T, _) ).

term_string(T, S) :- ( var(S) -> format(string(S), "~q", [T]) ; '$parse'(S, T, _) ).

atom_to_term(A, T, Bindings) :- '$parse'(A, T, Bindings).

char_type(Char, Type) :- '$typed'(char, Char, Type).

code_type(Code, Type) :- '$typed'(code, Code, Type).

'$typed'(Form, X, Type) :-
    must_be(nonvar, Type),
    ( var(X) -> '$code_with'(Type, C), '$type'(Type, Form, C), '$as'(Form, X, C) ; '$as'(Form, X, C), '$type'(Type, Form, C) ).

'$code_with'(Type, C) :-
    (   ( Type = upper(Y) ; Type = to_upper(Y) ), nonvar(Y) -> '$cased'(string_upper, Y, C)
    ;   ( Type = lower(Y) ; Type = to_lower(Y) ), nonvar(Y) -> '$cased'(string_lower, Y, C)
    ;   memberchk(Type, [digit, digit(_), white, ascii]) -> between(0, 127, C)
    ;   between(0, 0x10ffff, C)
    ).

'$cased'(Case, X, Code) :- '$as'(char, X, C), call(Case, [C], S), string_code(1, S, Code).

'$as'(Form, X, Code) :- ( ( integer(X) ; var(X), Form == code ) -> X = Code ; string(X) -> string_code(1, X, Code) ; char_code(X, Code) ).

'$type'(Type, Form, C) :-
    (   atom(Type) -> '$char_is'(Type, C)
    ;   Type = digit(W) -> '$char_is'(digit, C), W is C-0'0
    ;   Type = upper(X) -> '$char_is'(upper, C), '$cased'(string_lower, C, D), '$as'(Form, X, D)
    ;   Type = lower(X) -> '$char_is'(lower, C), '$cased'(string_upper, C, D), '$as'(Form, X, D)
    ;   Type = to_lower(X) -> ( var(X) -> '$cased'(string_upper, C, D), '$as'(Form, X, D) ; '$cased'(string_lower, X, C) )
    ;   Type = to_upper(X) -> ( var(X) -> '$cased'(string_lower, C, D), '$as'(Form, X, D) ; '$cased'(string_upper, X, C) )
    ;   domain_error(char_type, Type)
    ).

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :-
    must_be(nonvar, Body),
    ( ( var(List) ; List == [] ; List = [_|_] ) -> true ; type_error(list, List) ),
    '$grammar'(Body, From, To, Goal), From = List, To = Rest, call(Goal).

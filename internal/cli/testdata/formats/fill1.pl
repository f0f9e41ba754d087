% educe rules, format 1
fill(Cell1, Cell2, Value) :-
    filled(Cell1),
    after_match(Cell1, chunk, 1, A),
    title_case(A, B),
    first_chars(Cell1, 1, C),
    upper_case(C, D),
    filled(Cell2),
    date_format(Cell2, dmy, [mon, text(' '), year], E),
    atomic_list_concat([B, ', ', D, '. (', E, ')'], Value).

% educe library: char_kind/2
char_kind(Char, Kind) :-
    char_code(Char, C),
    (C >= 97, C =< 122 -> Found = lower ; C >= 48, C =< 57 -> Found = digit ; (C =< 32 ; C =:= 160) -> Found = space ; (C < 65 ; C > 90, C < 192 ; C =:= 215 ; C =:= 247 ; C >= 8192, C =< 12351 ; C >= 65024, C =< 65312 ; C >= 126976) -> Found = mark ; downcase_atom(Char, Small), Small \== Char -> Found = upper ; Found = lower),
    Kind = Found.

% educe library: char_among/2
char_among(Char, Kinds) :- char_kind(Char, Kind), memberchk(Kind, Kinds).

% educe library: filled/1
filled(Text) :- trimmed(Text, _).

% educe library: trimmed/2
trimmed(Text, Out) :-
    atom_chars(Text, Chars),
    skip_spaces(Chars, Front),
    reverse(Front, Backwards),
    skip_spaces(Backwards, Both),
    reverse(Both, [C|Cs]),
    atom_chars(Out, [C|Cs]).

% educe library: skip_spaces/2
skip_spaces(Chars, Rest) :-
    (Chars = [C|Cs], char_kind(C, space) -> skip_spaces(Cs, Rest) ; Rest = Chars).

% educe library: text_parts/3
text_parts(Text, Pattern, Parts) :- atom_chars(Text, Chars), scan_parts(Chars, Pattern, [], Parts).

% educe library: scan_parts/4
scan_parts(Chars, Pattern, Passed, Parts) :-
    (pattern_prefix(Pattern, Chars, Matched, Rest) -> reverse(Passed, GapChars), atom_chars(Gap, GapChars), atom_chars(Match, Matched), Parts = [Gap, Match|More], scan_parts(Rest, Pattern, [], More) ; Chars = [C|Cs] -> scan_parts(Cs, Pattern, [C|Passed], Parts) ; reverse(Passed, GapChars), atom_chars(Gap, GapChars), Parts = [Gap]).

% educe library: pattern_prefix/4
pattern_prefix(text(Text), Chars, Matched, Rest) :-
    atom_chars(Text, Matched),
    append(Matched, Rest, Chars).
pattern_prefix(enclosed(Open, Close), [Open|Chars], [Open|Matched], Rest) :-
    append(Inside, [Close|Rest], Chars),
    append(Inside, [Close], Matched).
pattern_prefix(block(N), [C|Cs], Matched, Rest) :-
    (length(Matched, N), append(Matched, Rest, [C|Cs]) -> true ; Matched = [C|Cs], Rest = []).
pattern_prefix(repeats, [C|Cs], [C|Matched], Rest) :-
    (Cs = [C|_] -> pattern_prefix(repeats, Cs, Matched, Rest) ; Matched = [], Rest = Cs).
pattern_prefix(Token, Chars, Matched, Rest) :-
    atom(Token),
    token_kinds(Token, First, Next, Glue, Signs),
    (Chars = [Sign, C|Cs], memberchk(Sign, Signs) -> Matched = [Sign, C|Run] ; Chars = [C|Cs], Matched = [C|Run]),
    char_among(C, First),
    token_run(Cs, Next, Glue, Run, Rest).

% educe library: token_run/5
token_run(Chars, Kinds, Glue, Run, Rest) :-
    (Chars = [C|Cs], (char_among(C, Kinds) ; memberchk(C, Glue), Cs = [D|_], char_among(D, Kinds)) -> Run = [C|More], token_run(Cs, Kinds, Glue, More, Rest) ; Run = [], Rest = Chars).

% educe library: gaps_and_matches/3
gaps_and_matches([Gap], [Gap], []).
gaps_and_matches([Gap, Match|Parts], [Gap|Gaps], [Match|Matches]) :-
    gaps_and_matches(Parts, Gaps, Matches).

% educe library: all_gaps/3
all_gaps(Text, Pattern, Gaps) :- text_parts(Text, Pattern, Parts), gaps_and_matches(Parts, Gaps, _).

% educe library: from_start/3
from_start(N, Items, Place) :-
    length(Items, Length),
    (N < 0 -> Place is Length+N+1 ; Place = N),
    Place > 0.

% educe library: around_match/6
around_match(Text, Pattern, N, Before, Match, After) :-
    text_parts(Text, Pattern, Parts),
    gaps_and_matches(Parts, _, Matches),
    from_start(N, Matches, Place),
    Skip is 2*Place-1,
    length(Front, Skip),
    append(Front, [Match|Back], Parts),
    atomic_list_concat(Front, Before),
    atomic_list_concat(Back, After).

% educe library: after_match/4
after_match(Text, Pattern, N, Out) :-
    around_match(Text, Pattern, N, _, _, After),
    trimmed(After, Out).

% educe library: first_chars/3
first_chars(Text, N, Out) :- sub_atom(Text, 0, N, _, Out).

% educe library: digits_value/2
digits_value(Digits, N) :- atom_codes(Digits, Codes), number_codes(N, Codes).

% educe library: upper_case/2
upper_case(Text, Out) :- upcase_atom(Text, Out).

% educe library: capital_first/2
capital_first(Text, Out) :-
    atom_chars(Text, [C|Cs]),
    upcase_atom(C, Capital),
    atom_chars(Out, [Capital|Cs]).

% educe library: capital_words/2
capital_words(Text, Out) :-
    downcase_atom(Text, Small),
    atom_chars(Small, Chars),
    capital_starts(Chars, [], Changed),
    atom_chars(Out, Changed).

% educe library: capital_starts/3
capital_starts([], _, []).
capital_starts([C|Cs], Passed, [D|Ds]) :-
    (starts_word(Passed, Cs) -> upcase_atom(C, D) ; D = C),
    capital_starts(Cs, [C|Passed], Ds).

% educe library: starts_word/2
starts_word(Passed, Coming) :-
    (Passed = [Quote|Earlier], memberchk(Quote, ['\'', '’']), opens_with_alnum(Earlier) -> Earlier = [_|Earliest], \+ opens_with_alnum(Earliest), Coming = [A, B|_], char_among(A, [upper, lower]), char_among(B, [upper, lower]) ; \+ opens_with_alnum(Passed)).

% educe library: opens_with_alnum/1
opens_with_alnum([C|_]) :- char_among(C, [upper, lower, digit]).

% educe library: title_case/2
title_case(Text, Out) :-
    capital_words(Text, Capitals),
    atomic_list_concat([First|Words], ' ', Capitals),
    minor_words_small(Words, Changed),
    atomic_list_concat([First|Changed], ' ', Out).

% educe library: minor_words_small/2
minor_words_small([], []).
minor_words_small([Word|Words], [Out|Outs]) :-
    (Words \== [], memberchk(Word, ['And', 'At', 'For', 'In', 'Of', 'On', 'The']) -> downcase_atom(Word, Out) ; Out = Word),
    minor_words_small(Words, Outs).

% educe library: ordinal_text/2
ordinal_text(N, Out) :-
    Ones is N mod 10,
    (N mod 100//10 =\= 1, nth1(Ones, [st, nd, rd], Ending) -> true ; Ending = th),
    atom_concat(N, Ending, Out).

% educe library: date_format/4
date_format(Text, Order, Layout, Out) :-
    once(read_moment(Order, Text, Moment)),
    findall(Part, (member(Item, Layout), once(moment_part(Item, Moment, Part))), Parts),
    atomic_list_concat(Parts, Out).

% educe library: date_fields/2
date_fields(Text, Fields) :- atom_chars(Text, Chars), scan_fields(Chars, Fields).

% educe library: scan_fields/2
scan_fields([], []).
scan_fields([C|Cs], Fields) :-
    (pattern_prefix(digits, [C|Cs], Run, Rest) -> number_chars(Value, Run), length(Run, Digits), Fields = [Value/Digits|More] ; ascii_word([C|Cs], [L|Ls], Rest) -> atom_chars(Word, [L|Ls]), (month_named(Word, Month) -> Fields = [Month/0|More] ; Fields = More) ; Rest = Cs, Fields = More),
    scan_fields(Rest, More).

% educe library: ascii_word/3
ascii_word(Chars, Word, Rest) :-
    (Chars = [C|Cs], char_code(C, Code), Code < 128, char_among(C, [upper, lower]) -> downcase_atom(C, Small), Word = [Small|More], ascii_word(Cs, More, Rest) ; Word = [], Rest = Chars).

% educe library: month_named/2
month_named(Word, Month) :-
    atom_length(Word, Length),
    Length >= 3,
    capital_first(Word, Start),
    month_name(Month, Name),
    atom_concat(Start, _, Name).

% educe library: month_name/2
month_name(Month, Name) :-
    nth1(Month, ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'], Name).

% educe library: read_moment/3
read_moment(time, Text, time(Hour, Minute, Second)) :-
    !,
    text_parts(Text, code, Parts),
    append(Front, [Code|Back], Parts),
    length(Front, Skipped),
    Skipped mod 2 =:= 1,
    sub_atom(Code, _, _, _, :),
    !,
    date_fields(Code, Fields),
    append(Fields, [0/2], [H/Digits, Minute/2, Second/2|_]),
    Digits =< 2,
    Minute < 60,
    Second < 60,
    atomic_list_concat(Back, After),
    atom_chars(After, Chars),
    skip_spaces(Chars, Next),
    ascii_word(Next, Half, _),
    (Half = [a, m] -> H =< 12, Hour is H mod 12 ; Half = [p, m] -> H =< 12, Hour is H mod 12+12 ; H < 24, Hour = H).
read_moment(month, Text, Date) :-
    !,
    date_fields(Text, [Month]),
    valid_date(2001/4, Month, 1/1, Date).
read_moment(month_year, Text, Date) :-
    !,
    date_fields(Text, [P, Q]),
    ((P = _/4 ; Q = _/0) -> valid_date(P, Q, 1/1, Date) ; valid_date(Q, P, 1/1, Date)).
read_moment(serial, Text, Date) :-
    !,
    bare_number(Text, 5, 5, N),
    Days is N-25569,
    date_after_1970(Days, Date).
read_moment(unix, Text, Date-time(H, M, S)) :-
    !,
    bare_number(Text, 9, 10, N),
    Days is N//86400,
    date_after_1970(Days, Date),
    H is N//3600 mod 24,
    M is N//60 mod 60,
    S is N mod 60.
read_moment(hhmm, Text, time(H, M, 0)) :-
    !,
    bare_number(Text, 1, 4, N),
    H is N//100,
    M is N mod 100,
    H < 24,
    M < 60.
read_moment(Order, Text, Date) :-
    date_fields(Text, Fields),
    (Fields = [V/8|_], Order == ymd -> A is V//10000, B is V//100 mod 100, C is V mod 100, Three = [A/4, B/2, C/2] ; Fields = [V/8|_] -> A is V//1000000, B is V//10000 mod 100, C is V mod 10000, Three = [A/2, B/2, C/4] ; Three = Fields),
    Three = [P, Q, R|_],
    (P = _/0 -> valid_date(R, P, Q, Date) ; (P = _/4 ; Order == ymd, R \= _/4) -> valid_date(P, Q, R, Date) ; (Q = _/0 ; Order == dmy) -> valid_date(R, Q, P, Date) ; Order == mdy, valid_date(R, P, Q, Date)).

% educe library: bare_number/4
bare_number(Text, Least, Most, N) :-
    all_gaps(Text, digits, ['', '']),
    atom_length(Text, Length),
    between(Least, Most, Length),
    digits_value(Text, N).

% educe library: date_after_1970/2
date_after_1970(Days, date(Year, Month, Day)) :-
    Since is Days+719468,
    Cycle is Since//146097,
    InCycle is Since mod 146097,
    Y is (InCycle-InCycle//1460+InCycle//36524-InCycle//146096)//365,
    InYear is InCycle-365*Y-Y//4+Y//100,
    M is (5*InYear+2)//153,
    Day is InYear-(153*M+2)//5+1,
    Month is (M+2) mod 12+1,
    Year is 400*Cycle+Y+M//10.

% educe library: valid_date/4
valid_date(Y/YearDigits, Month/MonthDigits, Day/DayDigits, date(Year, Month, Day)) :-
    (YearDigits =:= 2 -> Year is 1969+(Y+31) mod 100 ; YearDigits =:= 4, Y >= 1000, Year = Y),
    MonthDigits =< 2,
    between(1, 2, DayDigits),
    (Year mod 4 =:= 0, (Year mod 100 =\= 0 ; Year mod 400 =:= 0) -> February = 29 ; February = 28),
    nth1(Month, [31, February, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], Days),
    between(1, Days, Day).

% educe library: moment_part/3
moment_part(text(Text), _, Text).
moment_part(Item, Date-Time, Out) :- (moment_part(Item, Date, Out) ; moment_part(Item, Time, Out)).
moment_part(year, date(Y, _, _), Y).
moment_part(yy, date(Y, _, _), Out) :- N is Y mod 100, zero_padded(N, 2, Out).
moment_part(quarter, date(_, M, _), Out) :- N is (M+2)//3, atom_concat('Q', N, Out).
moment_part(month, date(_, M, _), M).
moment_part(mm, date(_, M, _), Out) :- zero_padded(M, 2, Out).
moment_part(month_name, date(_, M, _), Out) :- month_name(M, Out).
moment_part(mon, date(_, M, _), Out) :- month_name(M, Name), first_chars(Name, 3, Out).
moment_part(day, date(_, _, D), D).
moment_part(dd, date(_, _, D), Out) :- zero_padded(D, 2, Out).
moment_part(ordinal, date(_, _, D), Out) :- ordinal_text(D, Out).
moment_part(weekday, date(Y, M, D), Out) :-
    (M < 3 -> Z is Y-1 ; Z = Y),
    nth1(M, [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4], Offset),
    N is (Z+Z//4-Z//100+Z//400+Offset+D) mod 7,
    nth0(N, ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'], Out).
moment_part(wkd, Date, Out) :- moment_part(weekday, Date, Name), first_chars(Name, 3, Out).
moment_part(hour, time(H, _, _), H).
moment_part(hh, time(H, _, _), Out) :- zero_padded(H, 2, Out).
moment_part(hour12, time(H, _, _), Out) :- Out is (H+11) mod 12+1.
moment_part(hh12, Time, Out) :- moment_part(hour12, Time, H), zero_padded(H, 2, Out).
moment_part(minute, time(_, M, _), Out) :- zero_padded(M, 2, Out).
moment_part(second, time(_, _, S), Out) :- zero_padded(S, 2, Out).
moment_part(am_pm, time(H, _, _), Out) :- (H < 12 -> Out = am ; Out = pm).
moment_part('AM_PM', Time, Out) :- moment_part(am_pm, Time, Half), upcase_atom(Half, Out).

% educe library: zero_padded/3
zero_padded(N, Width, Out) :-
    atom_length(N, Length),
    (Length < Width -> atom_concat('0', N, Longer), zero_padded(Longer, Width, Out) ; atom_concat('', N, Out)).

% educe library: token_kinds/5
token_kinds(word, [upper, lower], [upper, lower], [], []).
token_kinds(digits, [digit], [digit], [], []).
token_kinds(chunk, [digit, upper, lower, mark], [digit, upper, lower, mark], [], []).
token_kinds(char, [digit, upper, lower, space, mark], [], [], []).
token_kinds(number, [digit], [digit], ['.', ','], [-]).
token_kinds(spaces, [space], [space], [], []).
token_kinds(code, [digit], [digit], [:, /, -, '.'], []).
token_kinds(name, [upper, lower], [upper, lower], ['\'', '’', -], []).
token_kinds(alnum, [digit, upper, lower], [digit, upper, lower], [], []).
token_kinds(phrase, [upper, lower], [upper, lower], [' ', '\'', '’', -], []).
token_kinds(capitals, [upper], [upper], [], []).
token_kinds(capitalised, [upper], [lower], [], []).
token_kinds(hump, [upper, lower], [lower], [], []).
token_kinds(capital, [upper], [], [], []).
token_kinds(digit, [digit], [], [], []).
token_kinds(lowercase, [lower], [lower], [], []).
token_kinds(marks, [mark], [mark], [], []).

% educe note: fill(label, [name, joined])

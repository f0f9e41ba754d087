% The text primitives, which a saved program carries. Text is an atom. A primitive
% fails where its result would be empty. program.go, date.go and number.go are
% their fast twins, and a test holds the two equal.

% Kinds of character

char_kind(Char, Kind) :- char_code(Char, C),
    ( C >= 97, C =< 122 -> Found = lower
    ; C >= 48, C =< 57 -> Found = digit
    ; ( C =< 32 ; C =:= 160 ) -> Found = space
    ; ( C < 65 ; C > 90, C < 192 ; C =:= 215 ; C =:= 247 ; C >= 8192, C =< 12351 ; C >= 65024, C =< 65312 ; C >= 126976 ) -> Found = mark
    ; downcase_atom(Char, Small), Small \== Char -> Found = upper
    ; Found = lower ),
    Kind = Found.
char_among(Char, Kinds) :- char_kind(Char, Kind), memberchk(Kind, Kinds).

filled(Text) :- trimmed(Text, _).
trimmed(Text, Out) :- atom_chars(Text, Chars), skip_spaces(Chars, Front), reverse(Front, Backwards),
    skip_spaces(Backwards, Both), reverse(Both, [C|Cs]), atom_chars(Out, [C|Cs]).
skip_spaces(Chars, Rest) :- ( Chars = [C|Cs], char_kind(C, space) -> skip_spaces(Cs, Rest) ; Rest = Chars ).

% Patterns. text_parts gives the gaps and the matches by turns, with a gap at each end.

text_parts(Text, Pattern, Parts) :- atom_chars(Text, Chars), scan_parts(Chars, Pattern, [], Parts).
scan_parts(Chars, Pattern, Passed, Parts) :-
    ( pattern_prefix(Pattern, Chars, Matched, Rest)
    -> reverse(Passed, GapChars), atom_chars(Gap, GapChars), atom_chars(Match, Matched),
       Parts = [Gap, Match|More], scan_parts(Rest, Pattern, [], More)
    ; Chars = [C|Cs] -> scan_parts(Cs, Pattern, [C|Passed], Parts)
    ; reverse(Passed, GapChars), atom_chars(Gap, GapChars), Parts = [Gap] ).

pattern_prefix(text(Text), Chars, Matched, Rest) :- atom_chars(Text, Matched), append(Matched, Rest, Chars).
pattern_prefix(enclosed(Open, Close), [Open|Chars], [Open|Matched], Rest) :-
    append(Inside, [Close|Rest], Chars), append(Inside, [Close], Matched).
pattern_prefix(block(N), [C|Cs], Matched, Rest) :-
    ( length(Matched, N), append(Matched, Rest, [C|Cs]) -> true ; Matched = [C|Cs], Rest = [] ).
pattern_prefix(repeats, [C|Cs], [C|Matched], Rest) :-
    ( Cs = [C|_] -> pattern_prefix(repeats, Cs, Matched, Rest) ; Matched = [], Rest = Cs ).
pattern_prefix(Token, Chars, Matched, Rest) :- atom(Token), token_kinds(Token, First, Next, Glue, Signs),
    ( Chars = [Sign, C|Cs], memberchk(Sign, Signs) -> Matched = [Sign, C|Run] ; Chars = [C|Cs], Matched = [C|Run] ),
    char_among(C, First), token_run(Cs, Next, Glue, Run, Rest).
token_run(Chars, Kinds, Glue, Run, Rest) :-
    ( Chars = [C|Cs], ( char_among(C, Kinds) ; memberchk(C, Glue), Cs = [D|_], char_among(D, Kinds) )
    -> Run = [C|More], token_run(Cs, Kinds, Glue, More, Rest)
    ; Run = [], Rest = Chars ).

gaps_and_matches([Gap], [Gap], []).
gaps_and_matches([Gap, Match|Parts], [Gap|Gaps], [Match|Matches]) :- gaps_and_matches(Parts, Gaps, Matches).
all_matches(Text, Pattern, Matches) :- text_parts(Text, Pattern, Parts), gaps_and_matches(Parts, _, Matches).
all_gaps(Text, Pattern, Gaps) :- text_parts(Text, Pattern, Parts), gaps_and_matches(Parts, Gaps, _).
all_fields(Text, Pattern, Fields) :- all_gaps(Text, Pattern, Gaps), findall(Field, ( member(Gap, Gaps), trimmed(Gap, Field) ), Fields).

% Cuts. N counts from 1, or from -1 at the end.

from_start(N, Items, Place) :- length(Items, Length), ( N < 0 -> Place is Length + N + 1 ; Place = N ), Place > 0.
around_match(Text, Pattern, N, Before, Match, After) :-
    text_parts(Text, Pattern, Parts), gaps_and_matches(Parts, _, Matches), from_start(N, Matches, Place),
    Skip is 2 * Place - 1, length(Front, Skip), append(Front, [Match|Back], Parts),
    atomic_list_concat(Front, Before), atomic_list_concat(Back, After).

nth_match(Text, Pattern, N, Out) :- around_match(Text, Pattern, N, _, Out, _).
nth_field(Text, Pattern, N, Out) :- all_gaps(Text, Pattern, Gaps), from_start(N, Gaps, Place),
    ( N > 0 -> true ; Place > 1 ), nth1(Place, Gaps, Gap), trimmed(Gap, Out).
inside_match(Text, Pattern, N, Out) :- nth_match(Text, Pattern, N, Match), sub_atom(Match, 1, _, 1, Inside), trimmed(Inside, Out).
before_match(Text, Pattern, N, Out) :- around_match(Text, Pattern, N, Before, _, _), trimmed(Before, Out).
after_match(Text, Pattern, N, Out) :- around_match(Text, Pattern, N, _, _, After), trimmed(After, Out).
from_match(Text, Pattern, N, Out) :- around_match(Text, Pattern, N, _, Match, After), atom_concat(Match, After, Out).
through_match(Text, Pattern, N, Out) :- around_match(Text, Pattern, N, Before, Match, _), atom_concat(Before, Match, Out).
first_chars(Text, N, Out) :- sub_atom(Text, 0, N, _, Out).
last_chars(Text, N, Out) :- sub_atom(Text, _, N, 0, Out).
without_first(Text, N, Out) :- sub_atom(Text, N, _, 0, Out), Out \== ''.
without_last(Text, N, Out) :- sub_atom(Text, 0, _, N, Out), Out \== ''.
cell_count(Cell, N) :- all_gaps(Cell, digits, ['', '']), digits_value(Cell, N), N > 0, N < 65536.
digits_value(Digits, N) :- atom_codes(Digits, Codes), number_codes(N, Codes).

% Rewriting

upper_case(Text, Out) :- upcase_atom(Text, Out).
lower_case(Text, Out) :- downcase_atom(Text, Out).
capital_first(Text, Out) :- atom_chars(Text, [C|Cs]), upcase_atom(C, Capital), atom_chars(Out, [Capital|Cs]).
small_first(Text, Out) :- atom_chars(Text, [C|Cs]), downcase_atom(C, Small), atom_chars(Out, [Small|Cs]).
case_swapped(Text, Out) :- atom_chars(Text, Chars),
    findall(D, ( member(C, Chars), ( char_kind(C, upper) -> downcase_atom(C, D) ; upcase_atom(C, D) ) ), Ds), atomic_list_concat(Ds, Out).
capital_words(Text, Out) :- downcase_atom(Text, Small), atom_chars(Small, Chars), capital_starts(Chars, [], Changed), atom_chars(Out, Changed).
capital_starts([], _, []).
capital_starts([C|Cs], Passed, [D|Ds]) :- ( starts_word(Passed, Cs) -> upcase_atom(C, D) ; D = C ), capital_starts(Cs, [C|Passed], Ds).
starts_word(Passed, Coming) :-
    ( Passed = [Quote|Earlier], memberchk(Quote, ['\'', '’']), opens_with_alnum(Earlier)
    -> Earlier = [_|Earliest], \+ opens_with_alnum(Earliest), Coming = [A, B|_], char_among(A, [upper, lower]), char_among(B, [upper, lower])
    ; \+ opens_with_alnum(Passed) ).
opens_with_alnum([C|_]) :- char_among(C, [upper, lower, digit]).
title_case(Text, Out) :- capital_words(Text, Capitals), atomic_list_concat([First|Words], ' ', Capitals),
    minor_words_small(Words, Changed), atomic_list_concat([First|Changed], ' ', Out).
minor_words_small([], []).
minor_words_small([Word|Words], [Out|Outs]) :-
    ( Words \== [], memberchk(Word, ['And', 'At', 'For', 'In', 'Of', 'On', 'The']) -> downcase_atom(Word, Out) ; Out = Word ),
    minor_words_small(Words, Outs).
backwards(Text, Out) :- atom_chars(Text, Chars), reverse(Chars, Reversed), atom_chars(Out, Reversed).
replaced(Text, Pattern, With, Out) :- all_gaps(Text, Pattern, Gaps), joined(Gaps, With, Out).
words_swapped(Text, Pattern, Swaps, Out) :- text_parts(Text, Pattern, Parts),
    findall(New, ( member(Part, Parts), ( memberchk(Part-To, Swaps) -> New = To ; New = Part ) ), News), joined(News, '', Out).
without_accents(Text, Out) :- atom_chars(Text, Chars), findall(Plain, ( member(C, Chars), plain_char(C, Plain) ), Plains), joined(Plains, '', Out).
plain_char(C, Out) :- ( char_code(C, Code), Code > 127, plain_letters(Plain, Letters), sub_atom(Letters, _, 1, _, C) -> Out = Plain ; Out = C ).
as_ordinal(Text, Out) :- cell_count(Text, N), ordinal_text(N, Out).
ordinal_text(N, Out) :- Ones is N mod 10,
    ( N mod 100 // 10 =\= 1, nth1(Ones, [st, nd, rd], Ending) -> true ; Ending = th ), atom_concat(N, Ending, Out).
joined(Texts, Separator, Out) :- atomic_list_concat(Texts, Separator, Out), Out \== ''.

% Tests

has_match(Text, Pattern) :- all_matches(Text, Pattern, [_|_]).
starts_with_match(Text, Pattern) :- text_parts(Text, Pattern, Parts), Parts = ['', _|_].
ends_with_match(Text, Pattern) :- text_parts(Text, Pattern, Parts), reverse(Parts, ['', _|_]).
match_count(Text, Pattern, N) :- all_matches(Text, Pattern, Matches), length(Matches, N).

% Dates and times. A field is Value/Digits, and a month's name has no digits.

date_format(Text, Order, Layout, Out) :- once(read_moment(Order, Text, Moment)),
    findall(Part, ( member(Item, Layout), once(moment_part(Item, Moment, Part)) ), Parts), atomic_list_concat(Parts, Out).

date_fields(Text, Fields) :- atom_chars(Text, Chars), scan_fields(Chars, Fields).
scan_fields([], []).
scan_fields([C|Cs], Fields) :-
    ( pattern_prefix(digits, [C|Cs], Run, Rest) -> number_chars(Value, Run), length(Run, Digits), Fields = [Value/Digits|More]
    ; ascii_word([C|Cs], [L|Ls], Rest) -> atom_chars(Word, [L|Ls]), ( month_named(Word, Month) -> Fields = [Month/0|More] ; Fields = More )
    ; Rest = Cs, Fields = More ),
    scan_fields(Rest, More).
ascii_word(Chars, Word, Rest) :-
    ( Chars = [C|Cs], char_code(C, Code), Code < 128, char_among(C, [upper, lower])
    -> downcase_atom(C, Small), Word = [Small|More], ascii_word(Cs, More, Rest)
    ; Word = [], Rest = Chars ).
month_named(Word, Month) :- atom_length(Word, Length), Length >= 3, capital_first(Word, Start), month_name(Month, Name), atom_concat(Start, _, Name).
month_name(Month, Name) :-
    nth1(Month, ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'], Name).

read_moment(time, Text, time(Hour, Minute, Second)) :- !,
    text_parts(Text, code, Parts), append(Front, [Code|Back], Parts), length(Front, Skipped), Skipped mod 2 =:= 1, sub_atom(Code, _, _, _, ':'), !,
    date_fields(Code, Fields), append(Fields, [0/2], [H/Digits, Minute/2, Second/2|_]), Digits =< 2, Minute < 60, Second < 60,
    atomic_list_concat(Back, After), atom_chars(After, Chars), skip_spaces(Chars, Next), ascii_word(Next, Half, _),
    ( Half = [a, m] -> H =< 12, Hour is H mod 12 ; Half = [p, m] -> H =< 12, Hour is H mod 12 + 12 ; H < 24, Hour = H ).
read_moment(month, Text, Date) :- !, date_fields(Text, [Month]), valid_date(2001/4, Month, 1/1, Date).
read_moment(month_year, Text, Date) :- !, date_fields(Text, [P, Q]),
    ( ( P = _/4 ; Q = _/0 ) -> valid_date(P, Q, 1/1, Date) ; valid_date(Q, P, 1/1, Date) ).
read_moment(serial, Text, Date) :- !, bare_number(Text, 5, 5, N), Days is N - 25569, date_after_1970(Days, Date).
read_moment(unix, Text, Date-time(H, M, S)) :- !, bare_number(Text, 9, 10, N), Days is N // 86400, date_after_1970(Days, Date),
    H is N // 3600 mod 24, M is N // 60 mod 60, S is N mod 60.
read_moment(hhmm, Text, time(H, M, 0)) :- !, bare_number(Text, 1, 4, N), H is N // 100, M is N mod 100, H < 24, M < 60.
read_moment(Order, Text, Date) :- date_fields(Text, Fields),
    ( Fields = [V/8|_], Order == ymd -> A is V // 10000, B is V // 100 mod 100, C is V mod 100, Three = [A/4, B/2, C/2]
    ; Fields = [V/8|_] -> A is V // 1000000, B is V // 10000 mod 100, C is V mod 10000, Three = [A/2, B/2, C/4]
    ; Three = Fields ),
    Three = [P, Q, R|_],
    ( P = _/0 -> valid_date(R, P, Q, Date)
    ; ( P = _/4 ; Order == ymd, R \= _/4 ) -> valid_date(P, Q, R, Date)
    ; ( Q = _/0 ; Order == dmy ) -> valid_date(R, Q, P, Date)
    ; Order == mdy, valid_date(R, P, Q, Date) ).
bare_number(Text, Least, Most, N) :- all_gaps(Text, digits, ['', '']), atom_length(Text, Length), between(Least, Most, Length), digits_value(Text, N).
% Years start in March here, so that a leap day comes last.
date_after_1970(Days, date(Year, Month, Day)) :- Since is Days + 719468, Cycle is Since // 146097, InCycle is Since mod 146097,
    Y is (InCycle - InCycle // 1460 + InCycle // 36524 - InCycle // 146096) // 365, InYear is InCycle - 365 * Y - Y // 4 + Y // 100,
    M is (5 * InYear + 2) // 153, Day is InYear - (153 * M + 2) // 5 + 1, Month is (M + 2) mod 12 + 1, Year is 400 * Cycle + Y + M // 10.
valid_date(Y/YearDigits, Month/MonthDigits, Day/DayDigits, date(Year, Month, Day)) :-
    ( YearDigits =:= 2 -> Year is 1969 + (Y + 31) mod 100 ; YearDigits =:= 4, Y >= 1000, Year = Y ),
    MonthDigits =< 2, between(1, 2, DayDigits),
    ( Year mod 4 =:= 0, ( Year mod 100 =\= 0 ; Year mod 400 =:= 0 ) -> February = 29 ; February = 28 ),
    nth1(Month, [31, February, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], Days), between(1, Days, Day).

moment_part(text(Text), _, Text).
moment_part(Item, Date-Time, Out) :- ( moment_part(Item, Date, Out) ; moment_part(Item, Time, Out) ).
moment_part(year, date(Y, _, _), Y).
moment_part(yy, date(Y, _, _), Out) :- N is Y mod 100, zero_padded(N, 2, Out).
moment_part(quarter, date(_, M, _), Out) :- N is (M + 2) // 3, atom_concat('Q', N, Out).
moment_part(month, date(_, M, _), M).
moment_part(mm, date(_, M, _), Out) :- zero_padded(M, 2, Out).
moment_part(month_name, date(_, M, _), Out) :- month_name(M, Out).
moment_part(mon, date(_, M, _), Out) :- month_name(M, Name), first_chars(Name, 3, Out).
moment_part(day, date(_, _, D), D).
moment_part(dd, date(_, _, D), Out) :- zero_padded(D, 2, Out).
moment_part(ordinal, date(_, _, D), Out) :- ordinal_text(D, Out).
moment_part(weekday, date(Y, M, D), Out) :- ( M < 3 -> Z is Y - 1 ; Z = Y ), nth1(M, [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4], Offset),
    N is (Z + Z // 4 - Z // 100 + Z // 400 + Offset + D) mod 7,
    nth0(N, ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'], Out).
moment_part(wkd, Date, Out) :- moment_part(weekday, Date, Name), first_chars(Name, 3, Out).
moment_part(hour, time(H, _, _), H).
moment_part(hh, time(H, _, _), Out) :- zero_padded(H, 2, Out).
moment_part(hour12, time(H, _, _), Out) :- Out is (H + 11) mod 12 + 1.
moment_part(hh12, Time, Out) :- moment_part(hour12, Time, H), zero_padded(H, 2, Out).
moment_part(minute, time(_, M, _), Out) :- zero_padded(M, 2, Out).
moment_part(second, time(_, _, S), Out) :- zero_padded(S, 2, Out).
moment_part(am_pm, time(H, _, _), Out) :- ( H < 12 -> Out = am ; Out = pm ).
moment_part('AM_PM', Time, Out) :- moment_part(am_pm, Time, Half), upcase_atom(Half, Out).

zero_padded(N, Width, Out) :- atom_length(N, Length),
    ( Length < Width -> atom_concat('0', N, Longer), zero_padded(Longer, Width, Out) ; atom_concat('', N, Out) ).

% Numbers

number_format(Text, [reads(ReadMark), shift(Shift), decimals(Wanted), width(Width), group(Group), mark(Mark)], Out) :-
    once(read_number(Text, ReadMark, Sign, Value, ReadScale)), Scale is ReadScale - Shift,
    ( atom(Wanted) -> Most is max(0, Scale) ; Most = Wanted ),
    ( Most >= Scale -> Rounded is Value * 10 ^ (Most - Scale) ; Unit is 10 ^ (Scale - Most), Rounded is (Value + Unit // 2) // Unit ),
    ( Wanted == all -> without_end_zeros(Rounded, Most, Shown, Places) ; Shown is Rounded * 10 ^ max(0, -Most), Places is max(0, Most) ),
    Least is Width + Places, zero_padded(Shown, Least, Digits), sub_atom(Digits, 0, _, Places, Whole), last_chars(Digits, Places, Fraction),
    in_thousands(Whole, Group, Grouped), ( Shown =:= 0 -> Minus = '' ; Minus = Sign ), ( Places =:= 0 -> Point = '' ; Point = Mark ),
    atomic_list_concat([Minus, Grouped, Point, Fraction], Out).
without_end_zeros(N, Places, Out, Left) :-
    ( Places > 0, N mod 10 =:= 0 -> M is N // 10, Fewer is Places - 1, without_end_zeros(M, Fewer, Out, Left) ; Out = N, Left = Places ).
in_thousands(Digits, Group, Out) :-
    ( without_last(Digits, 3, Front) -> last_chars(Digits, 3, Back), in_thousands(Front, Group, Grouped), atomic_list_concat([Grouped, Group, Back], Out)
    ; Out = Digits ).

read_number(Text, Mark, Sign, Value, Scale) :- text_parts(Text, digits, Parts), Parts = [Lead, Run|Rest],
    ( has_match(Lead, word) -> Plain = '' ; Plain = Lead ),
    ( ( sub_atom(Plain, _, _, _, '-') ; sub_atom(Plain, _, _, _, '−') ; atom_concat(_, ' -', Lead)
      ; sub_atom(Plain, _, _, _, '('), atom_concat(_, ')', Text) ) -> Sign = '-' ; Sign = '' ),
    ( atom_concat(_, Mark, Plain) -> Rest = [_], atom_length(Run, Scale) ; number_scale(Rest, Mark, Scale) ),
    gaps_and_matches(Parts, _, Runs), atomic_list_concat(Runs, Digits), atom_length(Digits, Length), Length =< 18, digits_value(Digits, Value).
number_scale([_], _, 0).
number_scale([Gap, Run|Rest], Mark, Scale) :-
    ( Gap == Mark -> Rest = [_], atom_length(Run, Scale)
    ; memberchk(Gap, [',', '.', ' ', '\'', '\xA0\']), atom_length(Run, 3), number_scale(Rest, Mark, Scale) ).

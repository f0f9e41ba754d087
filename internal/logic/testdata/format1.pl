% educe rules, format 1
:- table reaches/2.
reaches(A, B) :- road(A, B).
reaches(A, B) :- road(A, C), reaches(C, B).
remote(Town) :-
    \+ reaches('Zürich', Town),
    population(Town, People),
    People =< 250.5,
    first_letter(Town, _).

% educe library: first_letter/2
first_letter(Name, Letter) :- sub_atom(Name, 0, 1, _, Letter).

% educe note: column('two\nlines', ["a", -1])

% Runs a program on pos/1 and neg/1 examples, with no help from the learner that wrote it.
%
%   swipl score.pl -- EXAMPLES FILE...
%
% The last line printed is "counts TP FN TN FP UNDECIDED". A proof that raises an error or
% runs out of inferences proves nothing; those of the second sort are also counted as UNDECIDED.
:- module(bench_score, []).
:- initialization(main, main).

main :-
    current_prolog_flag(argv, [Examples|Files]),
    style_check(-discontiguous),
    style_check(-singleton),
    load_files(user:Files, [encoding(utf8)]),
    open(Examples, read, In, [encoding(utf8)]),
    Counts = counts(0, 0, 0, 0, 0),
    forall(example(In, Sign, Goal), (verdict(Goal, Verdict), record(Sign, Verdict, Counts))),
    Counts =.. Row,
    format("~n~w ~d ~d ~d ~d ~d~n", Row),
    halt(0).

example(In, Sign, Goal) :-
    repeat,
    read_term(In, Term, [syntax_errors(quiet)]),
    (   Term == end_of_file
    ->  !, fail
    ;   compound(Term), compound_name_arguments(Term, Sign, [Goal])
    ).

verdict(Goal, Verdict) :-
    (   catch(call_with_inference_limit(once(user:Goal), 1000000, How), _, fail)
    ->  (How == inference_limit_exceeded -> Verdict = undecided ; Verdict = proved)
    ;   Verdict = unproved
    ).

record(Sign, Verdict, Counts) :-
    forall(column(Sign, Verdict, I), (arg(I, Counts, N), M is N + 1, nb_setarg(I, Counts, M))).

column(pos, proved, 1).
column(pos, Verdict, 2) :- Verdict \== proved.
column(neg, Verdict, 3) :- Verdict \== proved.
column(neg, proved, 4).
column(_, undecided, 5).

% educe rules, format 1
prediction(Row, Class) :-
    related(Row, lines, Lines),
    cell(Lines, qty, Qty),
    Qty >= 5,
    related(Lines, parts, Parts),
    cell(Parts, origin, import),
    !,
    Class = yes.
prediction(Row, Class) :-
    aggregate_all(count, (related(Row, calls, Calls), earlier(Calls, Row), cell(Calls, about, change)), Value),
    Value >= 3,
    !,
    Class = yes.
prediction(_, no).

% educe library: earlier/2
earlier(Other, Row) :- dated(Other, When), dated(Row, AsOf), When @< AsOf.

% educe note: predicts(late, boolean, [values([no, yes])])
% educe note: positive(yes)
% educe note: column(start, date, [])
% educe note: column(crew, category, [values([night, north, south])])
% educe note: target_table(jobs)
% educe note: as_of(start, date, [])
% educe note: link(calls, jobs, [job_id], calls, [job_id], many)
% educe note: link(lines, jobs, [job_id], lines, [job_id], many)
% educe note: link(parts, lines, [part_id], parts, [part_id], one)
% educe note: in(calls, dated(day, date, []))
% educe note: in(calls, column(about, category, [values([change, question, complaint])]))
% educe note: in(lines, column(qty, number, []))
% educe note: in(parts, column(origin, category, [values([local, import])]))
% educe note: in(parts, column(price, number, []))

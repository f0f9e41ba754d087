% educe rules, format 1
prediction(Row, Class) :-
    cell(Row, support_calls, SupportCalls),
    SupportCalls >= 3,
    cell(Row, contract, monthly),
    !,
    Class = yes.
prediction(Row, Class) :-
    cell(Row, days_since_login, DaysSinceLogin),
    DaysSinceLogin >= 30,
    cell(Row, autopay, no),
    !,
    Class = yes.
prediction(Row, Class) :-
    cell(Row, months, Months),
    Months =< 3,
    cell(Row, monthly_fee, MonthlyFee),
    MonthlyFee >= 60,
    !,
    Class = yes.
prediction(_, no).

% educe note: predicts(churned, boolean, [values([yes, no])])
% educe note: positive(yes)
% educe note: column(contract, category, [values([monthly, yearly, 'two-year'])])
% educe note: column(plan, category, [values([basic, pro, plus])])
% educe note: column(months, number, [])
% educe note: column(monthly_fee, number, [style(point), spelled(brackets, '(4.50)')])
% educe note: column(support_calls, number, [])
% educe note: column(days_since_login, number, [])
% educe note: column(autopay, boolean, [values([no, yes])])
% educe note: column(region, category, [values([north, south, west, east])])

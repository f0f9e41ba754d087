body_pred(rail/2).
body_pred(ferry/2).
body_pred(road/2).

metarule(identity, [P,Q], [P,A,B], [[Q,A,B]]).
metarule(tailrec,  [P,Q], [P,A,B], [[Q,A,C], [P,C,B]]).

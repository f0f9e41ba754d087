body_pred(first/2).
body_pred(rest/2).
body_pred(backwards/2).

metarule(curry, [P,Q,F], [P,A,B], [[Q,A,B,F]]).
metarule(chain, [P,Q,R], [P,A,B], [[Q,A,C], [R,C,B]]).

% The predicate that map applies is invented.
ibk([map, [], [], _], []).
ibk([map, [X|Xs], [Y|Ys], F], [[F,X,Y], [map,Xs,Ys,F]]).

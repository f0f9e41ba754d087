% A made-up family of four generations.
mother(ada, ben).
mother(ada, cleo).
mother(bea, dora).
mother(bea, eli).
mother(cleo, finn).
mother(cleo, gwen).
mother(dora, hana).
mother(gwen, kit).

father(abe, ben).
father(abe, cleo).
father(ben, dora).
father(ben, eli).
father(carl, finn).
father(carl, gwen).
father(finn, ivo).
father(finn, june).

parent(X, Y) :- mother(X, Y).
parent(X, Y) :- father(X, Y).

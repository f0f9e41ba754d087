% Examples that exs.pl leaves out.
pos(grandparent(ada, eli)).
pos(grandparent(ada, finn)).
pos(grandparent(abe, dora)).
pos(grandparent(abe, gwen)).
pos(grandparent(bea, hana)).
pos(grandparent(cleo, june)).
pos(grandparent(cleo, kit)).
pos(grandparent(carl, ivo)).
pos(grandparent(carl, june)).

neg(grandparent(abe, abe)).
neg(grandparent(abe, kit)).
neg(grandparent(ada, ada)).
neg(grandparent(bea, bea)).
neg(grandparent(bea, cleo)).
neg(grandparent(carl, hana)).
neg(grandparent(cleo, eli)).
neg(grandparent(dora, gwen)).
neg(grandparent(finn, abe)).
neg(grandparent(finn, ada)).
neg(grandparent(finn, ben)).
neg(grandparent(finn, dora)).

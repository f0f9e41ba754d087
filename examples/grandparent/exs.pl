pos(grandparent(ada, dora)).
pos(grandparent(ada, gwen)).
pos(grandparent(abe, eli)).
pos(grandparent(abe, finn)).
pos(grandparent(ben, hana)).
pos(grandparent(cleo, ivo)).
pos(grandparent(carl, kit)).

neg(grandparent(ada, ben)).
neg(grandparent(ada, hana)).
neg(grandparent(dora, ada)).
neg(grandparent(ben, cleo)).
neg(grandparent(ben, finn)).
neg(grandparent(cleo, hana)).
neg(grandparent(abe, ada)).
neg(grandparent(finn, june)).
neg(grandparent(bea, kit)).

% educe rules, format 1
grandparent(A, B) :- parent(A, C), parent(C, B).

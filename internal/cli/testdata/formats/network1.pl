% educe rules, format 1
warm(A) :- shows(A, high).

% educe note: network(1, vectors, [1, 2], [low, high], "AACAvwAAgD8AAAAAAAAAAA==").

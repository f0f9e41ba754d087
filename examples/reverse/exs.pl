pos(reversed([1, 2], [2, 1])).
pos(reversed([3, 1, 2], [2, 1, 3])).
pos(reversed([4, 7, 5, 6], [6, 5, 7, 4])).
pos(reversed([9, 3, 8, 2, 6], [6, 2, 8, 3, 9])).
pos(reversed([5, 2, 7, 1, 8, 4], [4, 8, 1, 7, 2, 5])).
pos(reversed([6, 4, 9, 1], [1, 9, 4, 6])).
pos(reversed([8, 5, 3], [3, 5, 8])).
pos(reversed([2, 9, 4, 7, 1, 6, 3], [3, 6, 1, 7, 4, 9, 2])).
pos(reversed([7, 8, 1, 5, 9], [9, 5, 1, 8, 7])).
pos(reversed([1, 6, 2, 8], [8, 2, 6, 1])).
pos(reversed([3, 5, 9, 2, 4, 8], [8, 4, 2, 9, 5, 3])).
pos(reversed([4, 1, 7], [7, 1, 4])).

neg(reversed([1, 2], [1, 2])).
neg(reversed([3, 1, 2], [1, 3])).
neg(reversed([4, 7, 5, 6], [6, 5, 7])).
neg(reversed([9, 3, 8, 2, 6], [3, 8, 2, 6, 9])).
neg(reversed([5, 2, 7, 1, 8, 4], [4, 2, 7, 1, 8, 5])).
neg(reversed([6, 4, 9, 1], [1, 9, 4, 6, 6])).
neg(reversed([8, 5, 3], [5, 8])).
neg(reversed([2, 9, 4, 7, 1, 6, 3], [6, 1, 7, 4, 9, 2])).
neg(reversed([7, 8, 1, 5, 9], [9, 5, 1, 8])).
neg(reversed([1, 6, 2, 8], [6, 2, 8, 1])).
neg(reversed([3, 5, 9, 2, 4, 8], [8, 5, 9, 2, 4, 3])).
neg(reversed([4, 1, 7], [1, 4])).

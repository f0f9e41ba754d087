% Drop both ends of every row.
pos(trim([[a,b,c,d], [1,2,3,4,5]], [[b,c], [2,3,4]])).

% The 63 primitives of the DeepLog lecture. A larger library has another best program.
primitive(call1; return1; pop; pop2; push; upcase; mkloc; sum12; times; dec).
primitive(incaccum; popinc; minaccum; maxaccum; sumaccum; prdaccum).
primitive(eq; successor; pred; times10; square; head; tail; unit; empty).
primitive(a; b; c; d; e; f; g; h; i; j; k; l; m; n; o; p; q; r; s; t; u; v; w; x; y; z).
primitive(chs_north; chs_south; chs_east; chs_west; ns; ss; es; ws; down; up; parent; child).

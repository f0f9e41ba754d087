% Forty made-up trains, after Michalski's east-west problem.
has_car(t1, c1_1).
has_car(t1, c1_2).
has_car(t1, c1_3).
has_car(t1, c1_4).
has_car(t2, c2_1).
has_car(t2, c2_2).
has_car(t3, c3_1).
has_car(t3, c3_2).
has_car(t3, c3_3).
has_car(t4, c4_1).
has_car(t4, c4_2).
has_car(t5, c5_1).
has_car(t5, c5_2).
has_car(t5, c5_3).
has_car(t6, c6_1).
has_car(t6, c6_2).
has_car(t6, c6_3).
has_car(t6, c6_4).
has_car(t7, c7_1).
has_car(t7, c7_2).
has_car(t8, c8_1).
has_car(t8, c8_2).
has_car(t9, c9_1).
has_car(t9, c9_2).
has_car(t9, c9_3).
has_car(t9, c9_4).
has_car(t10, c10_1).
has_car(t10, c10_2).
has_car(t10, c10_3).
has_car(t10, c10_4).
has_car(t11, c11_1).
has_car(t11, c11_2).
has_car(t11, c11_3).
has_car(t12, c12_1).
has_car(t12, c12_2).
has_car(t12, c12_3).
has_car(t13, c13_1).
has_car(t13, c13_2).
has_car(t13, c13_3).
has_car(t13, c13_4).
has_car(t14, c14_1).
has_car(t14, c14_2).
has_car(t14, c14_3).
has_car(t15, c15_1).
has_car(t15, c15_2).
has_car(t15, c15_3).
has_car(t15, c15_4).
has_car(t16, c16_1).
has_car(t16, c16_2).
has_car(t16, c16_3).
has_car(t17, c17_1).
has_car(t17, c17_2).
has_car(t18, c18_1).
has_car(t18, c18_2).
has_car(t18, c18_3).
has_car(t19, c19_1).
has_car(t19, c19_2).
has_car(t19, c19_3).
has_car(t19, c19_4).
has_car(t20, c20_1).
has_car(t20, c20_2).
has_car(t20, c20_3).
has_car(t20, c20_4).
has_car(t21, c21_1).
has_car(t21, c21_2).
has_car(t21, c21_3).
has_car(t22, c22_1).
has_car(t22, c22_2).
has_car(t22, c22_3).
has_car(t22, c22_4).
has_car(t23, c23_1).
has_car(t23, c23_2).
has_car(t24, c24_1).
has_car(t24, c24_2).
has_car(t24, c24_3).
has_car(t25, c25_1).
has_car(t25, c25_2).
has_car(t25, c25_3).
has_car(t26, c26_1).
has_car(t26, c26_2).
has_car(t26, c26_3).
has_car(t26, c26_4).
has_car(t27, c27_1).
has_car(t27, c27_2).
has_car(t28, c28_1).
has_car(t28, c28_2).
has_car(t28, c28_3).
has_car(t29, c29_1).
has_car(t29, c29_2).
has_car(t30, c30_1).
has_car(t30, c30_2).
has_car(t31, c31_1).
has_car(t31, c31_2).
has_car(t31, c31_3).
has_car(t32, c32_1).
has_car(t32, c32_2).
has_car(t33, c33_1).
has_car(t33, c33_2).
has_car(t33, c33_3).
has_car(t34, c34_1).
has_car(t34, c34_2).
has_car(t34, c34_3).
has_car(t34, c34_4).
has_car(t35, c35_1).
has_car(t35, c35_2).
has_car(t35, c35_3).
has_car(t35, c35_4).
has_car(t36, c36_1).
has_car(t36, c36_2).
has_car(t36, c36_3).
has_car(t37, c37_1).
has_car(t37, c37_2).
has_car(t37, c37_3).
has_car(t38, c38_1).
has_car(t38, c38_2).
has_car(t38, c38_3).
has_car(t38, c38_4).
has_car(t39, c39_1).
has_car(t39, c39_2).
has_car(t39, c39_3).
has_car(t39, c39_4).
has_car(t40, c40_1).
has_car(t40, c40_2).
has_car(t40, c40_3).
has_car(t40, c40_4).

short(c1_1).
short(c1_3).
short(c1_4).
short(c2_1).
short(c2_2).
short(c4_1).
short(c4_2).
short(c6_1).
short(c6_2).
short(c6_3).
short(c8_1).
short(c9_1).
short(c9_3).
short(c9_4).
short(c10_1).
short(c10_3).
short(c11_2).
short(c11_3).
short(c13_4).
short(c14_3).
short(c15_2).
short(c15_3).
short(c15_4).
short(c16_1).
short(c16_2).
short(c18_2).
short(c18_3).
short(c19_1).
short(c19_2).
short(c20_2).
short(c20_4).
short(c21_2).
short(c21_3).
short(c22_1).
short(c22_2).
short(c22_3).
short(c23_2).
short(c24_2).
short(c24_3).
short(c25_1).
short(c25_3).
short(c26_3).
short(c26_4).
short(c27_1).
short(c27_2).
short(c28_3).
short(c29_1).
short(c30_1).
short(c31_1).
short(c32_1).
short(c32_2).
short(c33_1).
short(c34_3).
short(c34_4).
short(c35_1).
short(c35_4).
short(c36_2).
short(c36_3).
short(c37_1).
short(c37_2).
short(c38_3).
short(c38_4).
short(c39_3).
short(c40_1).
short(c40_2).

long(c1_2).
long(c3_1).
long(c3_2).
long(c3_3).
long(c5_1).
long(c5_2).
long(c5_3).
long(c6_4).
long(c7_1).
long(c7_2).
long(c8_2).
long(c9_2).
long(c10_2).
long(c10_4).
long(c11_1).
long(c12_1).
long(c12_2).
long(c12_3).
long(c13_1).
long(c13_2).
long(c13_3).
long(c14_1).
long(c14_2).
long(c15_1).
long(c16_3).
long(c17_1).
long(c17_2).
long(c18_1).
long(c19_3).
long(c19_4).
long(c20_1).
long(c20_3).
long(c21_1).
long(c22_4).
long(c23_1).
long(c24_1).
long(c25_2).
long(c26_1).
long(c26_2).
long(c28_1).
long(c28_2).
long(c29_2).
long(c30_2).
long(c31_2).
long(c31_3).
long(c33_2).
long(c33_3).
long(c34_1).
long(c34_2).
long(c35_2).
long(c35_3).
long(c36_1).
long(c37_3).
long(c38_1).
long(c38_2).
long(c39_1).
long(c39_2).
long(c39_4).
long(c40_3).
long(c40_4).

closed(c1_1).
closed(c1_3).
closed(c2_1).
closed(c3_3).
closed(c4_1).
closed(c5_3).
closed(c6_3).
closed(c7_2).
closed(c8_2).
closed(c9_3).
closed(c9_4).
closed(c10_1).
closed(c10_4).
closed(c12_3).
closed(c13_3).
closed(c13_4).
closed(c14_2).
closed(c15_2).
closed(c16_2).
closed(c17_1).
closed(c17_2).
closed(c18_1).
closed(c18_2).
closed(c20_1).
closed(c20_2).
closed(c20_4).
closed(c21_3).
closed(c22_2).
closed(c22_3).
closed(c22_4).
closed(c23_1).
closed(c24_1).
closed(c24_2).
closed(c24_3).
closed(c25_1).
closed(c25_2).
closed(c26_1).
closed(c26_2).
closed(c26_3).
closed(c26_4).
closed(c29_1).
closed(c29_2).
closed(c30_2).
closed(c33_1).
closed(c33_3).
closed(c34_1).
closed(c34_2).
closed(c35_1).
closed(c35_2).
closed(c35_3).
closed(c36_1).
closed(c36_2).
closed(c36_3).
closed(c37_1).
closed(c37_2).
closed(c38_2).
closed(c39_1).
closed(c39_2).
closed(c40_1).
closed(c40_2).
closed(c40_3).

open(c1_2).
open(c1_4).
open(c2_2).
open(c3_1).
open(c3_2).
open(c4_2).
open(c5_1).
open(c5_2).
open(c6_1).
open(c6_2).
open(c6_4).
open(c7_1).
open(c8_1).
open(c9_1).
open(c9_2).
open(c10_2).
open(c10_3).
open(c11_1).
open(c11_2).
open(c11_3).
open(c12_1).
open(c12_2).
open(c13_1).
open(c13_2).
open(c14_1).
open(c14_3).
open(c15_1).
open(c15_3).
open(c15_4).
open(c16_1).
open(c16_3).
open(c18_3).
open(c19_1).
open(c19_2).
open(c19_3).
open(c19_4).
open(c20_3).
open(c21_1).
open(c21_2).
open(c22_1).
open(c23_2).
open(c25_3).
open(c27_1).
open(c27_2).
open(c28_1).
open(c28_2).
open(c28_3).
open(c30_1).
open(c31_1).
open(c31_2).
open(c31_3).
open(c32_1).
open(c32_2).
open(c33_2).
open(c34_3).
open(c34_4).
open(c35_4).
open(c37_3).
open(c38_1).
open(c38_3).
open(c38_4).
open(c39_3).
open(c39_4).
open(c40_4).

carries(c1_1, timber).
carries(c1_2, fruit).
carries(c1_3, timber).
carries(c1_4, timber).
carries(c2_1, timber).
carries(c2_2, coal).
carries(c3_1, timber).
carries(c3_2, timber).
carries(c3_3, fruit).
carries(c4_1, fruit).
carries(c4_2, timber).
carries(c5_1, timber).
carries(c5_2, timber).
carries(c5_3, fruit).
carries(c6_1, timber).
carries(c6_2, timber).
carries(c6_3, timber).
carries(c6_4, coal).
carries(c7_1, coal).
carries(c7_2, fruit).
carries(c8_1, fruit).
carries(c8_2, coal).
carries(c9_1, timber).
carries(c9_2, timber).
carries(c9_3, fruit).
carries(c9_4, coal).
carries(c10_1, fruit).
carries(c10_2, coal).
carries(c10_3, fruit).
carries(c10_4, fruit).
carries(c11_1, timber).
carries(c11_2, fruit).
carries(c11_3, fruit).
carries(c12_1, coal).
carries(c12_2, coal).
carries(c12_3, coal).
carries(c13_1, fruit).
carries(c13_2, timber).
carries(c13_3, timber).
carries(c13_4, fruit).
carries(c14_1, timber).
carries(c14_2, fruit).
carries(c14_3, fruit).
carries(c15_1, fruit).
carries(c15_2, timber).
carries(c15_3, timber).
carries(c15_4, coal).
carries(c16_1, timber).
carries(c16_2, timber).
carries(c16_3, timber).
carries(c17_1, coal).
carries(c17_2, timber).
carries(c18_1, coal).
carries(c18_2, fruit).
carries(c18_3, fruit).
carries(c19_1, timber).
carries(c19_2, fruit).
carries(c19_3, fruit).
carries(c19_4, fruit).
carries(c20_1, fruit).
carries(c20_2, coal).
carries(c20_3, timber).
carries(c20_4, timber).
carries(c21_1, coal).
carries(c21_2, coal).
carries(c21_3, coal).
carries(c22_1, timber).
carries(c22_2, fruit).
carries(c22_3, timber).
carries(c22_4, timber).
carries(c23_1, timber).
carries(c23_2, coal).
carries(c24_1, fruit).
carries(c24_2, coal).
carries(c24_3, coal).
carries(c25_1, fruit).
carries(c25_2, fruit).
carries(c25_3, timber).
carries(c26_1, fruit).
carries(c26_2, coal).
carries(c26_3, coal).
carries(c26_4, fruit).
carries(c27_1, fruit).
carries(c27_2, coal).
carries(c28_1, timber).
carries(c28_2, fruit).
carries(c28_3, fruit).
carries(c29_1, timber).
carries(c29_2, timber).
carries(c30_1, fruit).
carries(c30_2, timber).
carries(c31_1, timber).
carries(c31_2, fruit).
carries(c31_3, coal).
carries(c32_1, timber).
carries(c32_2, coal).
carries(c33_1, fruit).
carries(c33_2, coal).
carries(c33_3, timber).
carries(c34_1, timber).
carries(c34_2, timber).
carries(c34_3, coal).
carries(c34_4, coal).
carries(c35_1, timber).
carries(c35_2, coal).
carries(c35_3, coal).
carries(c35_4, timber).
carries(c36_1, coal).
carries(c36_2, timber).
carries(c36_3, timber).
carries(c37_1, coal).
carries(c37_2, fruit).
carries(c37_3, fruit).
carries(c38_1, timber).
carries(c38_2, fruit).
carries(c38_3, timber).
carries(c38_4, timber).
carries(c39_1, timber).
carries(c39_2, coal).
carries(c39_3, timber).
carries(c39_4, timber).
carries(c40_1, fruit).
carries(c40_2, timber).
carries(c40_3, timber).
carries(c40_4, timber).

coal(coal).

fruit(fruit).

timber(timber).

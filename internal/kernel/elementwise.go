package kernel

import "math"

// MulAdd adds a[i]*b[i] to each sum[i].
func MulAdd(sum, a, b []float32) {
	a, b = a[:len(sum)], b[:len(sum)]
	for i := mulAddVectors(sum, a, b); i < len(sum); i++ {
		sum[i] += float32(a[i] * b[i])
	}
}

// expConstants are the least argument, a scale, and the Taylor coefficients from the highest down.
var expConstants = [8]float32{-30, 1.0 / 64, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1}

// Exp replaces each x by e to the x, for a softmax. The relative error is under
// 1e-4 from -16 to 16. An x below -30 counts as -30, so no result is subnormal.
func Exp(x []float32) {
	k := &expConstants
	for i := expVectors(x, k); i < len(x); i++ {
		small := float32(max(x[i], k[0]) * k[1])
		y := k[2]
		for _, coefficient := range k[3:] {
			y = float32(y*small) + coefficient
		}
		for range 6 {
			y *= y
		}
		x[i] = y
	}
}

// saturateConstants are one, and a floor that keeps fourth powers from becoming subnormal.
var saturateConstants = [2]float32{1, 1e-8}

// Saturate replaces each x, a sum of truth values, by x/(1+x⁴)^¼, which follows
// x while that is small and then levels off at 1. It stores the derivative in slope.
func Saturate(x, slope []float32) {
	k := &saturateConstants
	slope = slope[:len(x)]
	for i := saturateVectors(x, slope, k); i < len(x); i++ {
		sum := x[i] + k[1]
		square := sum * sum
		scale := k[0] / sqrt(sqrt(float32(square*square)+k[0]))
		square = scale * scale
		x[i], slope[i] = sum*scale, square*square*scale
	}
}

// Adam moves weights one step against gradient. mean and square are running
// averages of the gradient and its square, which keep these shares of their old values.
func Adam(weights, gradient, mean, square []float32, rate, keepMean, keepSquare float32) {
	// The last constant keeps the averages of an idle weight from becoming subnormal.
	k := &[7]float32{keepMean, 1 - keepMean, keepSquare, 1 - keepSquare, rate, 1e-8, 1e-16}
	n := len(weights)
	gradient, mean, square = gradient[:n], mean[:n], square[:n]
	for i := adamVectors(weights, gradient, mean, square, k); i < n; i++ {
		g := gradient[i] + k[6]
		mean[i] = float32(k[0]*mean[i]) + float32(k[1]*g)
		square[i] = float32(k[2]*square[i]) + float32(k[3]*(g*g))
		weights[i] -= k[4] * mean[i] / (sqrt(square[i]) + k[5])
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Softmax sets weights, in each lane, to the softmax of logits.
func Softmax(weights, logits []Lanes) {
	top, sum := logits[0], Lanes{}
	for i := range logits {
		for lane, x := range &logits[i] {
			if x > top[lane] {
				top[lane] = x
			}
		}
	}
	for i := range logits {
		for lane, x := range &logits[i] {
			weights[i][lane] = x - top[lane]
		}
	}
	Exp(Floats(weights))
	for i := range weights {
		for lane, x := range &weights[i] {
			sum[lane] += x
		}
	}
	for lane := range sum {
		sum[lane] = 1 / sum[lane]
	}
	for i := range weights {
		for lane, scale := range &sum {
			weights[i][lane] *= scale
		}
	}
}

// SoftmaxGradient turns a derivative by the weights that Softmax gave into the derivative by its logits.
func SoftmaxGradient(gradient, weights []Lanes) {
	var mean Lanes
	for i := range weights {
		for lane, w := range &weights[i] {
			mean[lane] += float32(w * gradient[i][lane])
		}
	}
	for i := range weights {
		for lane, w := range &weights[i] {
			gradient[i][lane] = w * (gradient[i][lane] - mean[lane])
		}
	}
}
